import { compareIds } from './vocabulary';

/** Editors and macOS leave hidden files that end in `.md` too. */
export const isTicketName = (name: string): boolean => name.endsWith('.md') && !name.startsWith('.');

/**
 * The tickets of one folder, in the order of their ids. They are held as one text, with a slash around each name, so
 * that a command which wants a few of a hundred thousand does no work for the others.
 */
export class Listing {
  private split: string[] | undefined;

  constructor(
    readonly text: string,
    readonly count: number,
  ) {}

  static of(entries: string[]): Listing {
    const numbered = entries.filter(isTicketName).map((name) => ({ name, number: parseInt(name, 10) || -1 }));
    const names = numbered.sort((a, b) => a.number - b.number || compareIds(a.name, b.name)).map(({ name }) => name);
    return Object.assign(new Listing(`/${names.join('/')}/`, names.length), { split: names });
  }

  get names(): string[] {
    return (this.split ??= this.count > 0 ? this.text.slice(1, -1).split('/') : []);
  }

  /** Highest id first. */
  last(most: number): string[] {
    const names: string[] = [];
    for (let end = this.text.length - 1; names.length < Math.min(most, this.count);) {
      const start = this.text.lastIndexOf('/', end - 1);
      names.push(this.text.slice(start + 1, end));
      end = start;
    }
    return names;
  }

  containing(part: string): string[] {
    const { text } = this;
    const names: string[] = [];
    for (let at = part ? text.indexOf(part) : -1, end; at !== -1; at = text.indexOf(part, end)) {
      end = text.indexOf('/', at + 1);
      names.push(text.slice(text.lastIndexOf('/', at) + 1, end));
    }
    return names;
  }
}
