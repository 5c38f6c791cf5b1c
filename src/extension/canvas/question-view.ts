import { askedWith, askerOf, questionsOf } from '../../features/decisions/questions';
import type { Decision } from '../../ledger/records/decision';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import type { QuestionView } from './protocol';

export function questionView(catalog: Catalog, decision: Decision): QuestionView {
  const decisions = askedWith(catalog.ledger, decision);
  const asked = decisions.flatMap((each, at) => {
    const questions = questionsOf(each);
    const given = {
      [questions[0]!.id]: each.text('choice'),
      ...(each.fields.choices as Record<string, unknown> | undefined),
    };
    return questions.map((question) => {
      const choice = given[question.id];
      return {
        ...question,
        id: `${at} ${question.id}`,
        choice: typeof choice === 'string' ? choice : '',
        isSettled: each.status !== 'pending',
      };
    });
  });
  const name = decision.text('ticket');
  const [file] = name ? catalog.matching(name) : [];
  const ticket = file && readTicket(catalog.ledger, file);
  return {
    status: decisions.some(({ status }) => status === 'pending') ? 'pending' : decision.status,
    role: askerOf(decision),
    questions: asked,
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
