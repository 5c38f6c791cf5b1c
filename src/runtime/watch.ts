import { EventEmitter, once } from 'node:events';
import { LedgerWatcher } from '../ledger/live/watcher';
import { LEDGER } from '../ledger/model/paths';
import { setLongTimeout } from '../system/timers';
import type { RunContext } from './run-context';

/** A role's own bookkeeping is no news to it. */
const NEWS =
  /^\.ct2\/(backlog|rejected|in-progress|in-review|escalated|done|dropped|inbox|goals\/[^/]+\/(goal|scope)|\.meta\/(dismissed|.*landed))/;

/** Runs `pass` now and after each change to the ledger, until it returns a result. In between, nothing runs. */
export async function onEachChange<Result>(
  context: RunContext,
  pass: () => Promise<Result | undefined>,
): Promise<Result> {
  const news = new EventEmitter();
  let hasNews: boolean;
  const wake = () => void news.emit('news', (hasNews = true));
  const watcher = new LedgerWatcher(context.ledger.project, {
    changed: (paths) => paths.some((path) => path === LEDGER || NEWS.test(path)) && wake(),
    ready: wake,
    lost: wake,
  });
  const timer = setLongTimeout(wake, context.millisecondsLeft + 1);
  try {
    for (;;) {
      hasNews = false;
      const result = await pass();
      if (result !== undefined) return result;
      if (!hasNews) await once(news, 'news', { signal: context.progress.signal });
    }
  } finally {
    clearTimeout(timer);
    await watcher.close();
  }
}
