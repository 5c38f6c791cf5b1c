/** The first five are the agent's or its service's, and would meet any ticket. */
export type Trouble =
  'signed-out' | 'out-of-credit' | 'rate-limited' | 'unavailable' | 'unusable' | 'over-budget' | 'failed';

/** A bare number may be a line of a stack trace. */
const STATUS = /\b(?:HTTP|status|API Error)(?:\s+code)?[\s:=]*(\d{3})\b/gi;

// prettier-ignore
const TROUBLES: [Trouble, statuses: number[], words: RegExp][] = [
  ['out-of-credit', [402], /quota exceeded|insufficient_quota|out of credits|spend cap|credit balance is too low/i],
  ['rate-limited', [429], /\b(rate[ _]limit|usage limit|too many requests|hit your \w* ?limit|resource_exhausted)/i],
  ['signed-out', [401], /not (logged|signed) in|401 unauthori[sz]ed|authentication[ _](error|failed|required)|invalid api key|api key (is missing|not valid)|token could not be refreshed|token (has )?(expired|been revoked)|run \/login/i],
  ['unavailable', [500, 502, 503, 504, 529], /overloaded|at capacity|high demand|service unavailable|unable to connect to api|connection error|stream disconnected before completion|error sending request/i],
];

export function troubleIn(text: string, status?: unknown): Trouble {
  const seen = [status, ...[...text.matchAll(STATUS)].map(([, code]) => Number(code))];
  const found = TROUBLES.find(
    ([, statuses, words]) => statuses.some((each) => seen.includes(each)) || words.test(text),
  );
  return found?.[0] ?? 'failed';
}

/** Whether waiting may fix it. */
export const isPassing = (trouble: Trouble): boolean => trouble === 'rate-limited' || trouble === 'unavailable';
