/** Has helm fill in what drafts lack, such as imported ones. What a draft says already is kept, and nothing is sealed. */

import { editTicket } from '../../core/tickets/edit';
import { formOf, type FormField, type TicketForm } from '../../core/tickets/form';
import { blockersOf } from '../../features/board/describe';
import { Ledger } from '../../ledger/reader/ledger';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { Ticket } from '../../ledger/tickets/ticket';
import { ticketText } from '../../runtime/prompt';
import { RunContext } from '../../runtime/run-context';
import { shape } from './shape';

const REQUEST =
  'Complete this one draft. Answer with exactly one ticket, which keeps its title and purpose, and has what the draft lacks: constraints, the files to change, and criteria with checks. Repeat its criteria word for word, each with a check where a command can show it.';

export const incompleteDrafts = (ledger: Ledger): Ticket[] => {
  const catalog = new Catalog(ledger);
  return [...catalog.tickets(['draft'])].filter((draft) => !draft.fault && blockersOf(catalog, draft).length > 0);
};

export async function completeDraft(context: RunContext, draft: Ticket): Promise<Ticket> {
  const { ledger } = context;
  const { tickets: proposals } = await shape(context, `${REQUEST}\n\n${ticketText(draft)}`, {
    answers: [],
    ticket: draft.id,
  });
  const proposed: Partial<TicketForm> = {
    requirements: proposals.flatMap(({ requirements }) => requirements),
    constraints: proposals.flatMap(({ constraints }) => constraints),
    context: proposals.map(({ context }) => context).join('\n\n'),
    files: proposals.flatMap(({ touched_files }) => touched_files),
    criteria: proposals.flatMap(({ criteria }) =>
      criteria.map(({ text, check }) => ({ text, checks: check ? [check] : [] })),
    ),
  };
  const current = openTicket(ledger, draft.name, ['draft']);
  const form = formOf(current);
  const wanted = (Object.keys(proposed) as FormField[]).filter((field) => form[field].length === 0);
  const checked = form.criteria.map((own) =>
    own.checks.length > 0 ? own : (proposed.criteria!.find(({ text }) => text === own.text) ?? own),
  );
  if (checked.length > 0) {
    wanted.push('criteria');
    proposed.criteria = checked;
  }
  const only = (values: Partial<TicketForm>) => Object.fromEntries(wanted.map((field) => [field, values[field]]));
  return editTicket(ledger, draft.name, only(proposed), only(form));
}
