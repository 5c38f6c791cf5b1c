import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { Unmergeable } from './merge';

const BOM = '\uFEFF';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A JSON file that is someone else's. What is added is spliced in, so comments, order and layout stay. */
export class JsonFile {
  private readonly mark: string;
  private readonly text: string;
  private readonly root: unknown;

  constructor(original = '') {
    this.mark = original.startsWith(BOM) ? BOM : '';
    this.text = original.trim() === '' ? '{}\n' : original.slice(this.mark.length);
    const errors: ParseError[] = [];
    this.root = parse(this.text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (first)
      throw new Unmergeable(
        `It is not valid JSON (${printParseErrorCode(first.error)})`,
        this.text.slice(0, first.offset).split('\n').length,
      );
  }

  valueAt(keys: string[]): unknown {
    return keys.reduce((parent: unknown, key, depth) => {
      if (parent === undefined || isObject(parent)) return parent?.[key];
      throw new Unmergeable(`${depth > 0 ? `"${keys[depth - 1]}"` : 'Its top level'} is not an object`);
    }, this.root);
  }

  /** A last step of -1 appends to a list. */
  textWith(steps: (string | number)[], value: unknown): string {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent[0] === ' ' ? indent.length : 4 };
    return this.mark + applyEdits(this.text, modify(this.text, steps, value, { formattingOptions }));
  }
}
