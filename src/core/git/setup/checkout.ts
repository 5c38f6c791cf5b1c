import { Refusal } from '../../../ledger/model/problem';
import { Ledger } from '../../../ledger/reader/ledger';
import { Git } from '../../../system/git';
import { rootOf } from '../../../system/worktrees';

/** A checkout that CT2 readies, and the user's own, which it should be as usable as. */
export interface Twins {
  /** Runs at the root of the checkout. */
  git: Git;
  /** The project's folder in it. */
  workdir: string;
  /** Runs at the root of the user's. */
  user: Git;
}

export async function twinsOf(ledger: Ledger, workdir: string): Promise<Twins> {
  const [root, userRoot] = await Promise.all([rootOf(new Git(workdir)), rootOf(new Git(ledger.project))]);
  return { git: new Git(root), workdir, user: new Git(userRoot) };
}

/** The checks cannot run in a fresh checkout, whatever the ticket's work is like. */
export class EnvironmentFault extends Refusal {
  constructor(
    message: string,
    /** It would stop the checks of any ticket. */
    readonly isGeneral: boolean,
  ) {
    super('set-up', message);
  }
}
