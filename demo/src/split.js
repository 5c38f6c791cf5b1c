/** Shares `cents` among `people`. Cents that do not divide go to the first people, one each. */
export function split(cents, people) {
  const share = Math.floor(cents / people.length);
  const leftOver = cents % people.length;
  return new Map(people.map((person, index) => [person, index < leftOver ? share + 1 : share]));
}
