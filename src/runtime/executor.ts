/** Runs the actions that the scheduler picks, side by side, until none is left. */
import { setMaxListeners } from 'node:events';
import { News } from './news';
import type { RunContext } from './run-context';
import { type Action, nextActions, type Rules, type Schedule, type Standing } from './scheduler';

/** Another process that ends its work, or dies, leaves no news. */
const LOOK_AGAIN_MS = 500;
const STOP_POLL_MS = 100;

export interface Survey {
  tickets: Standing[];
  rules: Rules;
}

export interface Work {
  /** Asked before each choice, so that the tickets and the settings can change. Undefined starts nothing more. */
  survey(context: RunContext, running: Action[]): Promise<Survey | undefined>;
  /** A halt of one ticket is its own to deal with. Whatever it throws ends the run, once the other actions are over. */
  perform(context: RunContext, action: Action): Promise<void>;
  /** Whether a person has asked for the work on this ticket to stop. */
  isStopped?(id: string): boolean;
  /** Asked when there is nothing to do: whether to wait for more. */
  waits?(context: RunContext, survey: Survey, schedule: Schedule): boolean | Promise<boolean>;
}

/** Gives the action a cancel signal of its own, and its own place to report. */
async function performApart(context: RunContext, work: Work, action: Action, width: number): Promise<void> {
  const [controller, outer] = [new AbortController(), context.progress.signal];
  const cancel = () => controller.abort();
  outer?.addEventListener('abort', cancel);
  const poll = work.isStopped && setInterval(() => work.isStopped!(action.id) && cancel(), STOP_POLL_MS);
  const { end, ...progress } = { end: undefined, ...context.progress, ...context.options.follow?.(action.id, width) };
  try {
    await work.perform(context.with({ width, progress: { ...progress, signal: controller.signal } }), action);
  } finally {
    clearInterval(poll);
    outer?.removeEventListener('abort', cancel);
    end?.();
  }
}

/** Returns why the wanted tickets that are left had to wait. Undefined if the survey called the run off. */
export async function execute(first: RunContext, work: Work): Promise<Schedule['waiting'] | undefined> {
  const { signal } = first.progress;
  if (signal) setMaxListeners(0, signal);
  const [news, running, failures] = [new News(first.ledger.project), new Map<Action, Promise<void>>(), [] as unknown[]];
  try {
    for (let context = first; failures.length === 0;) {
      signal?.throwIfAborted();
      context = context.refreshed();
      await context.cleanUp();
      // An action that ends during the survey may be seen halfway, so it still counts as running.
      const busy = [...running.keys()];
      const survey = await work.survey(context, busy);
      if (!survey && busy.length === 0) return undefined;
      const schedule = survey && nextActions(survey.tickets, busy, survey.rules);
      signal?.throwIfAborted();
      for (const action of failures.length > 0 ? [] : (schedule?.start ?? [])) {
        const performed = performApart(context, work, action, survey!.rules.width)
          .catch((error: unknown) => void failures.push(error))
          .finally(() => (running.delete(action), news.announce()));
        running.set(action, performed);
      }

      const isTakenElsewhere = survey?.tickets.some(({ isWanted, isTaken }) => isWanted && isTaken);
      const isIdle = schedule && busy.length + schedule.start.length === 0;
      const isOver =
        isIdle &&
        (context.millisecondsLeft <= 0 || !(isTakenElsewhere || (await work.waits?.(context, survey, schedule))));
      if (isOver) return schedule.waiting;
      if (isIdle || work.isStopped || (survey && survey.rules.width > 1)) news.watchLedger();
      await news.next(isTakenElsewhere ? LOOK_AGAIN_MS : isIdle ? context.millisecondsLeft + 1 : Infinity, signal);
    }
  } finally {
    await Promise.all(running.values());
    await news.close();
  }
  throw failures[0];
}
