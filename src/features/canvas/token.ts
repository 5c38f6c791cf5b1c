/** What goes back to helm with an answer: how the user departed from the proposal, and what is still open. */
import { answerOf, keptCriteria, ownerOf, type Plan, planOf } from './plan';
import type { Canvas } from './spec';

export const TOKEN_PREFIX = 'CT2-DECISION';

/** What a page needs to know of its record. */
export interface CanvasProposal {
  decision: string;
  ticket: string;
  round: number;
  nonce: string;
  canvas: Canvas;
}

export interface OpenItem {
  text: string;
  panel: 'interpretation' | 'scope' | 'criteria';
}

const quoted = (text: string): string => `"${text.trim()}"`;
const byKey = <Item extends { key: string }>(items: Item[]) => new Map(items.map((item) => [item.key, item]));
const deleted = <Item extends { key: string }>(before: Item[], after: Item[]): Item[] => {
  const kept = byKey(after);
  return before.filter(({ key }) => !kept.has(key));
};

function scopeOverrides(before: Plan, after: Plan): string[] {
  const old = byKey(before.scope);
  const changes = after.scope.flatMap(({ key, label, state }) => {
    const was = old.get(key);
    if (!was) return label.trim() ? `added ${quoted(label)} (${state})` : [];
    const renamed = was.label.trim() === label.trim() ? [] : [`renamed ${quoted(was.label)} to ${quoted(label)}`];
    return was.state === state ? renamed : [...renamed, `${quoted(label)} ${was.state} → ${state}`];
  });
  return [...changes, ...deleted(before.scope, after.scope).map(({ label }) => `deleted ${quoted(label)}`)];
}

function criteriaOverrides(before: Plan, after: Plan): string[] {
  const old = byKey(before.criteria);
  const changes = after.criteria.flatMap((criterion) => {
    const { key, text, accepted, flagged, check } = criterion;
    const was = old.get(key);
    if (!was) return accepted && text.trim() ? `added ${quoted(text)}` : [];
    if (was.accepted !== accepted) return `${accepted ? 'took up' : 'dropped'} ${quoted(text)}`;
    if (was.text.trim() !== text.trim()) return `reworded ${quoted(was.text)} as ${quoted(text)}`;
    if (was.flagged !== flagged) return `marked ${quoted(text)} as ${flagged ? 'vague' : 'verifiable'}`;
    if (was.check.trim() !== check.trim()) return `changed the check of ${quoted(text)}`;
    return ownerOf(before, was) === ownerOf(after, criterion) ? [] : `moved ${quoted(text)} to another ticket`;
  });
  return [...changes, ...deleted(before.criteria, after.criteria).map(({ text }) => `deleted ${quoted(text)}`)];
}

export function overridesOf(before: Plan, after: Plan): string[] {
  const [was, now] = [answerOf(before), answerOf(after)];
  const differs = (key: keyof typeof now) => JSON.stringify(was[key]) !== JSON.stringify(now[key]);
  const areas = {
    Interpretation: now.interpretation === 'needs-fix' && [now.interpretation_fix ?? 'marked wrong'],
    Scope: scopeOverrides(before, after),
    Priority: differs('priority') && [`${was.priority} → ${now.priority}`],
    AC: criteriaOverrides(before, after),
    Tickets: differs('tickets') && [`changed, now ${now.tickets.length}`],
    Constraints: differs('constraints') && [`changed, now ${now.constraints.length}`],
    Dependencies: differs('dependency') && [now.dependency ?? 'none'],
    Note: now.note && [now.note],
  };
  return Object.entries(areas).flatMap(([area, entries]) => (entries || []).map((entry) => `${area}: ${entry}`));
}

export function openItemsOf(plan: Plan): OpenItem[] {
  const items: OpenItem[] = [];
  if (plan.interpretation === 'unconfirmed')
    items.push({ panel: 'interpretation', text: 'The interpretation is not marked right or wrong' });
  if (plan.interpretation === 'needs-fix' && !plan.correction.trim()) {
    items.push({ panel: 'interpretation', text: 'The interpretation is marked wrong, with no correction' });
  }
  for (const { label, state } of plan.scope)
    if (state === 'hold' && label.trim()) items.push({ panel: 'scope', text: `${quoted(label)} is on hold` });
  for (const { text, flagged } of keptCriteria(plan))
    if (flagged) items.push({ panel: 'criteria', text: `${quoted(text)} is too vague to verify` });
  return items;
}

export const payloadOf = ({ decision, nonce, ticket, round, canvas }: CanvasProposal, plan: Plan) => ({
  kind: 'ct2-decision-answer',
  decision,
  nonce,
  ticket,
  round,
  answered_at: new Date().toISOString(),
  answer: answerOf(plan),
  overrides: overridesOf(planOf(canvas), plan),
  open_items: openItemsOf(plan).map(({ text }) => text),
});

/** It holds no apostrophe, so it survives being pasted between a shell's single quotes. */
export const tokenOf = (proposal: CanvasProposal, plan: Plan): string =>
  `${TOKEN_PREFIX} ${JSON.stringify(payloadOf(proposal, plan)).replaceAll("'", '\\u0027')}`;
