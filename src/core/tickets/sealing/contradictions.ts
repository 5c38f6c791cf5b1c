import { rawText } from '../../../ledger/text/body';
import { SECTIONS, type Ticket } from '../../../ledger/tickets/ticket';
import { gateCheck, type GateCheck, type GateFault } from '../gate-check';
import { wholeWords } from './wording';

const ADD = '(add|write|create|introduce|include|author|land|ship|run|execute)';
const ADDED = '(added|written|created|introduced|included|authored|landed|shipped|run|executed)';
const DOCS = '(docs?|documentation)';

/** A space stands for any blank space, and "…" for up to 80 characters within the sentence. */
const phrases = (...sources: string[]) =>
  wholeWords(sources.join('|').replaceAll(' … ', '\\b[^.]{0,80}?\\b').replaceAll(' ', '\\s+'));

const RULES = [
  {
    topic: 'tests',
    ban: phrases(
      'no new tests?',
      `(do|must|may|should|will|can|cannot|won't|shall) not ${ADD} … tests?`,
      `no (new )?tests? (may|can|will|should|shall|are to) (be )?${ADDED}`,
      `tests? (may|must|will|should|shall|can|cannot) not (be )?${ADDED}`,
      'without (adding|writing|creating|introducing|including|running|executing) … tests?',
      'tests? are (forbidden|disallowed|prohibited|banned)',
    ),
    demand: phrases('tests?'),
  },
  {
    topic: 'documentation',
    ban: phrases(
      'no new docs?',
      `(do|must|may|should|will) not (update|edit|modify|write|change|touch|add) … ${DOCS}`,
      `without (updating|editing|modifying|writing|changing|touching|adding) … ${DOCS}`,
    ),
    demand: phrases('docs?', '\\w*documentation\\w*'),
  },
  {
    topic: 'new dependencies',
    ban: phrases('no (new )?external dependencies', 'stdlib[\\s-]only'),
    demand: phrases('pip install', 'add (an? )?(external )?dependenc\\w*'),
  },
];

/** Constraints must not ban what Requirements or Acceptance Criteria ask for. */
export function noContradictions({ body }: Ticket): GateCheck {
  const constraints = body.section(SECTIONS.constraints);
  const bans = rawText(constraints);
  const demands = [SECTIONS.requirements, SECTIONS.criteria].map((title) => rawText(body.section(title))).join('\n');

  const faults = RULES.flatMap(({ topic, ban, demand }): GateFault[] => {
    const banned = ban(bans);
    const demanded = banned && demand(demands);
    if (!constraints || !banned || !demanded) return [];
    const line = constraints.line + bans.slice(0, banned.index).split('\n').length;
    const message = `This constraint rules out ${topic}, and a requirement or criterion asks for "${demanded[0]}". Drop one.`;
    return [{ line, message, excerpt: banned[0] }];
  });
  const evidence =
    faults.length > 0 ? faults.map(({ message }) => message) : 'no constraint bans what the ticket asks for';
  return gateCheck('seal_gate_no_static_contradictions', evidence, faults);
}
