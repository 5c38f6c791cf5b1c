/** Runs steps one after another, in the order in which they were asked for. */
export function mutex(): <T>(step: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => (last = last.then(step, step));
}
