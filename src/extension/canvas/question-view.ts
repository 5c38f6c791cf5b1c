import { questionsOf } from '../../features/decisions/questions';
import type { Decision } from '../../ledger/records/decision';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import type { QuestionView } from './protocol';

export function questionView(catalog: Catalog, decision: Decision): QuestionView {
  const questions = questionsOf(decision);
  const given = {
    [questions[0]!.id]: decision.text('choice'),
    ...(decision.fields.choices as Record<string, unknown> | undefined),
  };
  const name = decision.text('ticket');
  const [file] = name ? catalog.matching(name) : [];
  const ticket = file && readTicket(catalog.ledger, file);
  return {
    status: decision.status,
    role: decision.text('role') ?? 'an agent',
    questions,
    choices: questions.map(({ id }) => (typeof given[id] === 'string' ? given[id] : '')),
    ticket:
      name === undefined
        ? undefined
        : {
            name: ticket?.id ?? name,
            title: ticket?.title,
            state: ticket?.state,
            path: ticket?.path,
            criteria: ticket?.criteria.map(({ label }) => label) ?? [],
          },
  };
}
