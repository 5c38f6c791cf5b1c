/** Where each mode gets its packets from. Each returns the text that the finished work is reviewed against. */
import { finishQuick, quick } from '../../app/quick-fix';
import { OPEN_STATES } from '../../ledger/model/vocabulary';
import { Catalog } from '../../ledger/tickets/catalog';
import { discover, proposalFor } from '../discover/discover';
import { citations } from '../discover/screen';
import { ensurePrd, writeDocument } from '../supervisor/intake';
import { addPackets } from '../supervisor/packets';
import { isDocumentMode } from '../supervisor/profile';
import type { SupervisedRun } from '../supervisor/run';
import { splitIntoPackets } from './split';

async function sweep(run: SupervisedRun): Promise<string> {
  const { log, profile } = run;
  const brief = `Find the best safe improvements inside ${profile.target}. Keep behaviour that users rely on.`;
  await run.log.once('planned', async () => {
    run.checkpoint('helm-auto-cx', 'candidates with real evidence');
    const ended = await discover(run.context, {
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
        const proposal = { ...proposalFor(candidate), key: `c${log.all('packet').length + 1}` };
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
async function clean(run: SupervisedRun): Promise<string> {
  const { ledger, log, profile, context } = run;
  const title = profile.target || 'chore: Finish the current changes';
  await run.log.once('planned', async () => {
    run.checkpoint('the repository', 'the gates, on the working files');
    const checks = profile.harness.map(({ command }) => command);
    const made = [...new Catalog(ledger).tickets(OPEN_STATES)].find(
      ({ front }) => front.text('planned-by') === `${log.id}/tree`,
    );
    const { name, touchedFiles, criteria } = made
      ? await finishQuick(ledger, made.name, context.progress)
      : await quick(
          ledger,
          { title, checks, fields: { 'planned-by': `${log.id}/tree`, quick: 'false' } },
          context.progress,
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

export async function planPackets(run: SupervisedRun): Promise<string> {
  const { mode, document, delivery } = run.profile;
  if (mode === 'sweep') return sweep(run);
  if (mode === 'clean') return clean(run);
  const source = isDocumentMode(mode) ? await writeDocument(run, mode, document!) : await ensurePrd(run);
  if (delivery) await splitIntoPackets(run, source);
  return source;
}
