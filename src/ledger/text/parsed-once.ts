const MOST_REMEMBERED = 8;

/** Several rules in a row ask for the same file. What was parsed is used again for as long as the text is the same. */
export class ParsedOnce<Parsed> {
  private readonly recent = new Map<string, { text: string; parsed: Parsed }>();

  of(path: string, text: string, parse: () => Parsed): Parsed {
    const known = this.recent.get(path);
    if (known?.text === text) return known.parsed;
    if (this.recent.size >= MOST_REMEMBERED) this.recent.delete(this.recent.keys().next().value!);
    const parsed = parse();
    this.recent.set(path, { text, parsed });
    return parsed;
  }
}
