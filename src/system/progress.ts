/** How a door follows slow work, and cancels it. */
export interface Progress {
  signal?: AbortSignal;
  /** Something slow other than a check has begun. */
  onWait?: (what: string) => void;
  onProcess?: (pid: number) => void;
  onOutput?: (chunk: Buffer) => void;
  onNote?: (message: string) => void;
  onWarning?: (message: string) => void;
}
