export interface CheckoutFix {
  /** Ignored files to add to `.worktreeinclude`, from the project. Without any, it is `worktree_setup` that has to change. */
  include: string[];
}

/** How a door follows slow work, and cancels it. */
export interface Progress {
  /** A fresh checkout cannot run the checks, and this would fix that. */
  onRemedy?: (remedy: CheckoutFix) => void;
  signal?: AbortSignal;
  /** Something slow other than a check has begun. */
  onWait?: (what: string) => void;
  /** A role has gone on to its next step. Without this, that is a note. */
  onStep?: (step: string) => void;
  /** Set-up made or changed these in a checkout. They are from the project, and a folder stands for all it holds. */
  onSetUp?: (entries: string[]) => void;
  onProcess?: (pid: number) => void;
  onOutput?: (chunk: Buffer) => void;
  onNote?: (message: string) => void;
  onWarning?: (message: string) => void;
}
