export interface Dependant {
  key: string;
  title: string;
  dependsOn: string[];
}

export interface GraphNode {
  key: string;
  label: string;
  /** It is a ticket that the ledger has already. */
  isExisting: boolean;
  column: number;
  row: number;
  dependsOn: string[];
}

/** Each ticket stands one column to the right of the last thing that it waits for. */
export function layOut(tickets: Dependant[]): GraphNode[] {
  const proposed = new Map(tickets.map((ticket) => [ticket.key, ticket]));
  const needsOf = (key: string) => (proposed.get(key)?.dependsOn ?? []).filter(Boolean);
  const columns = new Map<string, number>();
  const columnOf = (key: string): number => {
    if (!columns.has(key)) {
      // Set first, so that a cycle in a spec ends here.
      columns.set(key, 0);
      columns.set(key, Math.max(-1, ...needsOf(key).map(columnOf)) + 1);
    }
    return columns.get(key)!;
  };

  const heights: number[] = [];
  return [...new Set([...proposed.keys(), ...[...proposed.keys()].flatMap(needsOf)])].map((key, index) => {
    const ticket = proposed.get(key);
    const column = columnOf(key);
    heights[column] = (heights[column] ?? 0) + 1;
    return {
      key,
      label: ticket ? `${index + 1}  ${ticket.title}` : key,
      isExisting: !ticket,
      column,
      row: heights[column] - 1,
      dependsOn: needsOf(key),
    };
  });
}
