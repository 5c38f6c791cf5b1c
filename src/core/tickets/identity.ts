import type { Fix } from '../../ledger/model/problem';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { editsToSet } from '../../ledger/text/frontmatter-edit';
import { timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { gateCheck, type GateCheck } from './gate-check';

const setTo = ({ lines, front }: Ticket, key: string, value: string): Fix => ({
  title: `Set ${key} to ${value}`,
  edits: editsToSet(lines, front, key, value),
});

export function statusMatchesFolder(ticket: Ticket): GateCheck {
  const { front, state } = ticket;
  const status = front.text('status');
  const faults = () => [
    {
      line: front.lineOf('status'),
      message: `status says "${status ?? ''}", and the file is in ${state}/. The folder counts: set it to ${state}.`,
      fix: setTo(ticket, 'status', state),
    },
  ];
  const evidence = { frontmatter: status ?? null, directory: state };
  return gateCheck('status_matches_directory', evidence, status?.toLowerCase() === state ? [] : faults());
}

export function idMatchesName(ticket: Ticket): GateCheck {
  const id = ticket.front.text('id');
  const faults = () => [
    {
      line: ticket.front.lineOf('id'),
      message: `id says "${id ?? ''}", and the file name says "${ticket.id}". Make them the same.`,
      fix: setTo(ticket, 'id', `"${ticket.id}"`),
    },
  ];
  return gateCheck(
    'id_matches_filename',
    { frontmatter: id ?? null, filename: ticket.id },
    id === ticket.id ? [] : faults(),
  );
}

function fieldsNeeded(ledger: Ledger, state: State): string[] {
  const always = ['id', 'title', 'status', 'priority', 'created', 'updated'];
  if (state === 'draft') return [...always, 'touched-files'];
  if (state === 'backlog') return [...always, 'sealed', 'touched-files'];
  const branch = ledger.config.gitStrategy === 'branch-per-ticket' ? ['branch'] : [];
  const verdict = state === 'in-progress' || state === 'in-review' ? [] : ['verdict'];
  return [...always, 'sealed', ...branch, 'review-round', 'touched-files', ...verdict];
}

const OBVIOUS_VALUES: Record<string, () => string> = {
  priority: () => 'medium',
  created: timestamp,
  updated: timestamp,
};

export function requiredFields(ledger: Ledger, ticket: Ticket): GateCheck {
  const required = fieldsNeeded(ledger, ticket.state);
  const missing = required.filter((key) =>
    key === 'touched-files' ? ticket.touchedFiles.length === 0 : !ticket.front.text(key),
  );
  const faults = missing.map((key) => ({
    line: ticket.front.lineOf(key),
    message: key === 'touched-files' ? NO_TOUCHED_FILES : `The field ${key} needs a value.`,
    fix: OBVIOUS_VALUES[key] && setTo(ticket, key, OBVIOUS_VALUES[key]()),
  }));
  return gateCheck('required_frontmatter', { required, missing }, faults);
}

export const NO_TOUCHED_FILES = 'List the files or folders that the work will change under touched-files.';

export function inState(name: string, ticket: Ticket, expected: State): GateCheck {
  const fault = {
    line: ticket.front.lineOf('status'),
    message: `The ticket is in ${ticket.state}, not in ${expected}.`,
  };
  return gateCheck(name, { directory: ticket.state, expected }, ticket.state === expected ? [] : [fault]);
}
