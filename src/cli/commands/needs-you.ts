import { readLandings } from '../../core/git/branches/landings';
import { needsYou as findNeeds, type Need } from '../../features/attention/needs-you';
import { backUpNow } from '../../ledger/backup/mirror';
import { baseName } from '../../ledger/model/paths';
import { Catalog } from '../../ledger/tickets/catalog';
import { oneLine } from '../../system/terminal-text';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { report, warn } from '../support/output';

function adviceFor({ remedy, kind, path, ticket = '' }: Need): string {
  const name = baseName(path);
  const decision = name.replace(/\.json$/, '');
  const onCanvas = path.includes('/pending/')
    ? 'its page in .ct2/plans/canvas/open/'
    : `ct2 helm-canvas drafts ${decision}, then finish`;
  const advice: Record<Need['remedy'], string> = {
    decide:
      kind === 'canvas' ? `"CT2: Open Helm Canvas", or ${onCanvas}` : `ct2 decision answer ${decision} --choice …`,
    permit: `ct2 decision answer ${decision} --choice Allow, "Always Allow" or Deny`,
    discard: `ct2 decision expire ${decision}`,
    reply: `ct2 inbox reply ${name} --body …`,
    dismiss: `ct2 inbox dismiss ${name}`,
    revise: `ct2 revise --from=${path.split('/')[1]} ${ticket}`,
    resume: `ct2 resume ${ticket}, or ct2 revise ${ticket}`,
    confirm: `ct2 self-review ${ticket}`,
    land: `ct2 land ${ticket}`,
    accept: `ct2 show ${ticket}, then ct2 accept ${ticket} DOUBT and ct2 land ${ticket}`,
    unpark: 'ct2 unpark',
    'restore-or-forget': 'ct2 restore, or ct2 restore --forget',
    undrop: `edit depends-on in ${path}, or ct2 drop --undo`,
    review: '"CT2: Review Ticket"',
    reconcile: 'ct2 reconcile --discover',
    'send-back': `ct2 send-back ${ticket} --reason …`,
    restore: '"CT2: Restore Sealed Text"',
    'follow-up': `ct2 follow-up ${ticket}`,
    'apply-breakers': 'ct2 duration-check',
    open: path,
  };
  return advice[remedy];
}

export const needsYou: CommandSpec = {
  summary: 'List all that waits for a person, and what settles each',
  examples: ['ct2 needs-you --json'],
  define: (command) =>
    command.argument(...PROJECT_DIR).action(async (folder, options) => {
      const catalog = new Catalog(ledgerIn(folder));
      backUpNow(catalog.ledger).forEach(warn);
      const done = Array.from(catalog.tickets(['done']), ({ id, round, branch }) => ({ id, round, branch }));
      const { needs } = findNeeds(catalog, Date.now(), await readLandings(catalog.ledger, done));
      const lines = needs.flatMap((need) => [
        oneLine(need.title),
        `  ${oneLine(need.detail).slice(0, 200)}`,
        `  → ${adviceFor(need)}`,
      ]);
      report(options, { needs }, needs.length > 0 ? lines : 'Nothing needs you.');
    }),
};
