/** Where each mode gets its packets from. Each returns the text that the finished work is reviewed against. */
import { Catalog } from '../../ledger/tickets/catalog';
import { OPEN_STATES } from '../../ledger/vocabulary';
import { finishQuick, quick } from '../../workflow/moves/quick';
import { discover, proposalOf } from '../planner/discover';
import { citations } from '../planner/screen';
import { settlePrd, writeDocument } from './intake';
import { addPackets } from './packets';
import { isDocumentMode } from './profile';
import type { Run } from './run';
import { splitIntoPackets } from './split';

async function sweep(run: Run): Promise<string> {
  const { log, profile } = run;
  const brief = `Find the best safe improvements inside ${profile.target}. Keep behaviour that users rely on.`;
  await run.once('planned', async () => {
    run.checkpoint('helm-auto-cx', 'candidates with real evidence');
    const ended = await discover(run.session, {
      id: log.subject,
      brief,
      bounds: { within: profile.boundary, sources: [], needsCheck: true },
      wanted: profile.maxPackets - log.all('packet').length,
      explorers: profile.explorers,
      planned: log.all('packet').map(({ proposal }) => proposal),
      judged(candidate, rejection) {
        if (rejection)
          return log.set('selection', `rejected:${candidate.title}`, {
            chosen: `Not "${candidate.title}"`,
            reason: rejection.reason,
          });
        for (const line of citations(candidate))
          log.set('source', line.replace(/: .*/s, ''), { note: `Evidence for "${candidate.title}".` });
        const proposal = { ...proposalOf(candidate), key: `c${log.all('packet').length + 1}` };
        addPackets(run, [{ proposal, kind: candidate.kind ?? 'task', mode: 'blocking' }]);
      },
    });
    run.receipt('source', {
      lane: 'source',
      ok: true,
      claim: 'Each improvement rests on a real file and line.',
      detail: `The search ended: ${ended}.`,
    });
  });
  return [brief, ...log.all('packet').map(({ proposal }) => proposal.title)].join('\n');
}

/** The uncommitted changes become one packet, bound to the repository's gates. */
async function clean(run: Run): Promise<string> {
  const { ledger, log, profile, session } = run;
  const title = profile.target || 'chore: Finish the current changes';
  await run.once('planned', async () => {
    run.checkpoint('the repository', 'the gates, on the working files');
    const checks = profile.harness.map(({ command }) => command);
    const made = [...new Catalog(ledger).tickets(OPEN_STATES)].find(
      ({ front }) => front.text('planned-by') === `${log.id}/tree`,
    );
    const { name, touchedFiles, criteria } = made
      ? await finishQuick(ledger, made.name, session.progress)
      : await quick(
          ledger,
          { title, checks, fields: { 'planned-by': `${log.id}/tree`, quick: 'false' } },
          session.progress,
        );
    const proposal = {
      key: 'tree',
      title,
      requirements: [],
      constraints: [],
      context: '',
      touched_files: touchedFiles,
      criteria: [{ text: criteria[0]!.label, check: checks.join('; ') }],
    };
    addPackets(run, [{ proposal, kind: 'task', mode: 'blocking', ticket: name }]);
    run.receipt('source', { lane: 'source', ok: true, claim: `The uncommitted changes are ${name}.` });
  });
  return `${title}\nThis change was made by a person. Nothing may be added to its scope.`;
}

export async function planPackets(run: Run): Promise<string> {
  const { mode, document, delivery } = run.profile;
  if (mode === 'sweep') return sweep(run);
  if (mode === 'clean') return clean(run);
  const source = isDocumentMode(mode) ? await writeDocument(run, mode, document!) : await settlePrd(run);
  if (delivery) await splitIntoPackets(run, source);
  return source;
}
