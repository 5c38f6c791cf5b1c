import * as vscode from 'vscode';
import { type Setting, SETTINGS } from '../../ledger/config/settings';
import { paths } from '../../ledger/model/paths';
import { item, type Offer, SUGGEST_AGAIN, toList } from './ticket-completions';

const CONFIG_FILE = { scheme: 'file', pattern: `**/${paths.config}` };
const ALL: Setting<unknown>[] = Object.values(SETTINGS);
const { Property, EnumMember } = vscode.CompletionItemKind;

/** "circuit_breaker." for a line that is indented under that key. */
function prefixAt(document: vscode.TextDocument, line: number): string {
  if (!/^\s/.test(document.lineAt(line).text)) return '';
  const above = document.getText(new vscode.Range(0, 0, line, 0));
  return `${[...above.matchAll(/^(\w+):/gm)].at(-1)?.[1]}.`;
}

function offerAt(prefix: string, before: string): Offer {
  const [, key, typed = ''] = /^\s*(?:(\w+): +)?([\w-]*)$/.exec(before) ?? [];
  if (key) {
    const schema = ALL.find((setting) => setting.key === prefix + key)?.kind.schema;
    return {
      typed,
      items: (schema?.type === 'boolean' ? ['true', 'false'] : (schema?.enum ?? [])).map((word) =>
        item(word, EnumMember),
      ),
    };
  }
  const items = ALL.filter((setting) => setting.key.startsWith(prefix)).map(({ key, description }) => {
    const [name, inner] = key.slice(prefix.length).split('.') as [string, string?];
    const more = inner ? { insertText: `${name}:\n  ` } : { insertText: `${name}: `, documentation: description };
    return [name, item(name, Property, { ...more, command: SUGGEST_AGAIN })] as const;
  });
  return { typed, items: [...new Map(items).values()] };
}

/** Completion and hovers for `harness.yaml`, from the table that the parser reads, with no YAML extension needed. */
export const provideConfigHelp = (): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(CONFIG_FILE, {
      provideCompletionItems: (document, position) =>
        toList(
          offerAt(prefixAt(document, position.line), document.lineAt(position).text.slice(0, position.character)),
          position,
        ),
    }),
    vscode.languages.registerHoverProvider(CONFIG_FILE, {
      provideHover(document, { line }) {
        const key = prefixAt(document, line) + /^\s*(\w+):/.exec(document.lineAt(line).text)?.[1];
        const setting = ALL.find((each) => each.key === key);
        return (
          setting &&
          new vscode.Hover(
            new vscode.MarkdownString().appendText(`${setting.description} It takes ${setting.kind.expected}.`),
          )
        );
      },
    }),
  );
