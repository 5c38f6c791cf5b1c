/** Given a file's text, or nothing if it is missing, returns what it should hold. Undefined keeps the user's own version. */
export type Merge = (text: string | undefined) => string | undefined;

/** A file that we cannot add to without risk to what it holds. */
export class Unmergeable extends Error {
  constructor(
    reason: string,
    readonly line = 1,
  ) {
    super(reason);
  }
}
