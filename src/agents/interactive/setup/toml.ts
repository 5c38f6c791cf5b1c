/** Reads which keys a TOML file defines, which is all it takes to know whether a table can be appended. */
import { Unmergeable } from './merge';

export interface TomlKey {
  path: string[];
  /** It has a value, or is a list of tables, so no header can add a table below it. */
  closed: boolean;
}

const SPACE = /[ \t]*/y;
const BLANK = /(?:\s|#.*)*/y;
const LINE_END = /[ \t]*(?:#.*)?(?:\r?\n|$)/y;
const KEY = /[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/y;
const STRING = /"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/y;
const SCALAR = /true|false|[+-]?(?:inf|nan|\d[\w:.+-]*(?: \d\d:[\w:.+-]*)?)/y;

class Reader {
  private offset = 0;

  constructor(private readonly text: string) {}

  *keys(): Generator<TomlKey> {
    let table: string[] = [];
    for (this.take(BLANK); this.offset < this.text.length; this.take(BLANK)) {
      const bracket = this.take(/\[\[?/y);
      if (bracket) {
        table = this.key();
        this.expect(bracket === '[' ? /\]/y : /\]\]/y, 'a closing bracket');
        yield { path: table, closed: bracket === '[[' };
      } else {
        yield { path: [...table, ...this.pair()], closed: true };
      }
      this.expect(LINE_END, 'the end of the line');
    }
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text)?.[0];
    this.offset += match?.length ?? 0;
    return match;
  }

  private expect(pattern: RegExp, what: string): string {
    const match = this.take(pattern);
    if (match === undefined) throw new Unmergeable(`It is not valid TOML (expected ${what})`, this.text, this.offset);
    return match;
  }

  private key(): string[] {
    const parts: string[] = [];
    do {
      this.take(SPACE);
      parts.push(this.expect(KEY, 'a key').replace(/^["']|["']$/g, ''));
      this.take(SPACE);
    } while (this.take(/\./y));
    return parts;
  }

  private pair(): string[] {
    const key = this.key();
    this.expect(/=[ \t]*/y, '"="');
    this.value();
    return key;
  }

  private value(): void {
    if (this.take(/\[/y)) this.items(/\]/y, () => this.value());
    else if (this.take(/\{/y)) this.items(/\}/y, () => this.pair());
    else if (!this.take(STRING)) this.expect(SCALAR, 'a value');
  }

  private items(close: RegExp, item: () => unknown): void {
    for (this.take(BLANK); !this.take(close); this.take(BLANK)) {
      item();
      this.take(BLANK);
      if (!this.take(/,/y)) return void this.expect(close, 'a comma or a closing bracket');
    }
  }
}

export const tomlKeys = (text: string): TomlKey[] => [...new Reader(text).keys()];
