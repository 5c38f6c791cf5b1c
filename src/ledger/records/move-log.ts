import { paths } from '../model/paths';
import { type Ledger, MAX_LOG_BYTES } from '../reader/ledger';

const LINE = /^\[(\S+)\] (\S+) ticket=(\S+) (?:from=|-> )(\S+)(?:.* by=(\S+))?/;

export interface LoggedMove {
  timestamp: string;
  verb: string;
  id: string;
  /** Where it went or, for `pickup`, `revise` and `drop`, where it came from. */
  state: string;
  /** The role that moved it, where that was not a person. */
  by?: string;
}

/** Oldest first. The reference logs neither sealing nor verdicts. */
export const readMoves = (ledger: Ledger, only?: string): LoggedMove[] =>
  (ledger.readIfAble(paths.log, MAX_LOG_BYTES) ?? '').split('\n').flatMap((line) => {
    const isWanted = only === undefined || line.includes(` ticket=${only} `);
    const [, timestamp, verb, id, state, by] = (isWanted && LINE.exec(line)) || [];
    return timestamp && verb && id && state ? { timestamp, verb, id, state, by } : [];
  });
