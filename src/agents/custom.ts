import { Usage } from '../ledger/records/telemetry';
import type { Adapter } from './adapter';
import { lastJsonObject } from './last-json';

/** Any command. Its answer is the last JSON object on stdout, which may also hold `usage` or `rate_limited`. */
export const custom: Adapter = {
  launch: () => ({ args: [] }),
  read: (line) => [line],
  finish(stdout, reading) {
    reading.answer = lastJsonObject(stdout);
    reading.usage = Usage.safeParse(reading.answer?.usage).data ?? {};
    const seconds = reading.answer?.rate_limited;
    const retryAfterMs = typeof seconds === 'number' && seconds > 0 ? seconds * 1000 : undefined;
    if (seconds) reading.trouble = { kind: 'rate-limited', detail: 'It answered rate_limited.', retryAfterMs };
  },
};
