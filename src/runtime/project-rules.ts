import { newestBase } from '../core/git/branches/branches';
import { Ledger } from '../ledger/reader/ledger';
import { ticketWith } from '../ledger/tickets/catalog';
import { Git } from '../system/git';
import { quoted } from './prompt';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MOST_CHARACTERS = 20_000;

/** From the base branch where there is one, so that a change cannot rewrite the instructions of its own reviewers. */
export async function projectRules(ledger: Ledger, id?: string): Promise<string[]> {
  const ticket = id ? ticketWith(ledger, id) : undefined;
  const git = await Git.open(ledger.project);
  const base = git && (await newestBase(ledger, git, ticket));
  const read = async (name: string) =>
    git && base ? git.ask('cat-file', 'blob', `${base}:./${name}`) : ledger.readIfAble(name);
  const texts = await Promise.all(RULE_FILES.map(read));
  return RULE_FILES.flatMap((name, at) => {
    const text = texts[at];
    // One is often a link to the other, or a copy of it.
    if (!text || RULE_FILES.includes(text.trim()) || texts.indexOf(text) < at) return [];
    const shown =
      text.length > MOST_CHARACTERS
        ? `${text.slice(0, MOST_CHARACTERS)}

The rules are cut here.`
        : text;
    return quoted(`The project's own rules, from ${name}, which the work has to follow`, shown);
  });
}
