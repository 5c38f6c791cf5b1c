/** A failure whose message says all there is to say, so that no stack trace is printed with it. */
export class Failure extends Error {}

/** Runs the body of a script. Any other error is a bug of ours and keeps its stack. */
export async function script(body) {
  try {
    await body();
  } catch (error) {
    console.error(error instanceof Failure ? `\n${error.message}` : error);
    process.exit(1);
  }
}
