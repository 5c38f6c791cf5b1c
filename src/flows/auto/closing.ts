import { placeholderIn } from '../../core/tickets/sealing/wording';
import { unbindable } from '../../ledger/tickets/criteria';
import { tailOf } from '../../runtime/prompt';
import { oneLine } from '../../system/terminal-text';
import { isSameTitle, outside } from '../discover/screen';
import { outsideCode, sealFaults, writeDrafts } from '../plan/proposals';
import { addPackets, changedByRun } from '../supervisor/packets';
import { proveWork, type WorkFault } from '../supervisor/proof';
import { evaluateBriefs, reviewFinally, reviewSelf, type Subject } from '../supervisor/review';
import { Stop, type SupervisedRun } from '../supervisor/run';
import { buildPackets } from './building';

const MOST_FAULTS = 10;
const MOST_TITLE_LENGTH = 120;

/** A ticket may hold no placeholder word, and a finding may well be about one. */
function sealable(text: string): string {
  for (let word; (word = placeholderIn(text));) text = text.replace(word, 'left-over note');
  return text;
}

/** A fix may go wherever the boundary allows. Under `clean` that is only the files that were changed already. */
async function addFix(run: SupervisedRun, round: number, faults: WorkFault[]): Promise<void> {
  const changed = await changedByRun(run);
  const named = run.profile.mode === 'clean' ? [] : faults.flatMap(({ file }) => file ?? []);
  const some = faults.slice(0, MOST_FAULTS);
  const proposal = {
    key: `fix-${round}`,
    title: sealable(
      `fix: ${oneLine(some[0]!.remedy ?? some[0]!.finding ?? some[0]!.text)
        .slice(0, MOST_TITLE_LENGTH)
        .replace(/\.$/, '')}${some.length > 1 ? `, and ${some.length - 1} more` : ''}`,
    ),
    requirements: ['Mend each fault that the criteria name.'],
    constraints: ['Keep to what was asked for, and weaken no check.'],
    context: sealable(
      [
        'These faults were found in the finished work.',
        ...some.map(({ text, remedy = text, detail }) => `${remedy}\n${tailOf(detail).slice(-1500)}`),
      ].join('\n\n'),
    ),
    touched_files: changed,
    criteria: some.map(({ text, command }) => ({
      text: sealable(`Mended: ${oneLine(text)}`),
      check: command && !unbindable(command) ? command : undefined,
    })),
  };
  const isUsable = (file: string) =>
    outside(run.profile.boundary, [file]).length === 0 &&
    sealFaults(run.ledger, { ...proposal, touched_files: [file] }).length === 0;
  proposal.touched_files = [...new Set([...changed, ...named.filter(isUsable)])];
  addPackets(run, [{ proposal, kind: 'bug', mode: 'blocking', isFix: true }]);
}

/** The cheap proof comes first, so that no reviewer is paid to read work that fails it. */
async function faultsIn(run: SupervisedRun, subject: Subject): Promise<WorkFault[]> {
  // These are taken again if their files are still part of the change.
  for (const { key, lane, commit } of run.log.all('receipt'))
    if (['briefs', 'pictures'].includes(lane) && commit !== subject.tip) run.log.retire('receipt', key);
  const unproven = await run.log.once(`proof@${subject.tip}#${subject.round}`, () => proveWork(run, subject.tip));
  if (unproven.length > 0) return unproven;
  return [
    ...(await evaluateBriefs(run, subject)),
    ...(await reviewSelf(run, subject)),
    ...(await reviewFinally(run, subject)),
  ];
}

/** Proves and reviews all the work, and fixes what that finds, until a round finds nothing or the rounds run out. */
export async function closeOut(run: SupervisedRun, source: string): Promise<void> {
  const { log, profile } = run;
  for (let round = log.run.round ?? 1; log.tip; round++) {
    run.note({ round });
    const fix = `fix-${round}`;
    if (!log.get('packet', fix)) {
      const faults = await faultsIn(run, { tip: log.tip, round, source });
      if (faults.length === 0) return;
      if (round >= (log.run.lastRound ?? profile.maxRounds)) {
        // Resuming is the user's word that it may try as many rounds again.
        run.note({ lastRound: round + profile.maxRounds });
        throw new Stop(
          'authority',
          `After ${round} closing rounds this is unresolved: ${faults.map(({ text }) => text).join(' ')}`,
        );
      }
      await addFix(run, round, faults);
    }
    await buildPackets(run, source);
    const { state, rule = 'authority', note = '' } = log.get('packet', fix)!;
    if (state !== 'done') throw new Stop(rule, note);
  }
}

/** A finding that was accepted, and was too slight to hold the run back, is not forgotten. */
export async function draftOpenFindings({ ledger, log }: SupervisedRun): Promise<void> {
  const open = log.all('finding').filter(({ status, reason }) => status === 'accepted' && reason !== undefined);
  const distinct = open.filter(
    (finding, at) =>
      !open.slice(0, at).some((each) => each.file === finding.file && isSameTitle(each.title, finding.title)),
  );
  for (const { key, title, detail, file, priority, draft } of distinct) {
    if (draft) continue;
    const proposal = {
      key: `finding-${key}`,
      title: sealable(`fix: ${oneLine(title).slice(0, MOST_TITLE_LENGTH)}`),
      priority: 'low' as const,
      requirements: [sealable(`Resolve this finding: ${title}`)],
      constraints: ['Keep all other behaviour as it is.'],
      context: sealable(
        `A review of the run ${log.id} found this, at the priority ${priority}, and it was left open.\n\n${tailOf(detail)}`,
      ),
      touched_files: file && !outsideCode(file) ? [file] : [],
      criteria: [{ text: sealable(`This finding is resolved: ${title}`) }],
    };
    log.set('finding', key, { draft: (await writeDrafts(ledger, log.id, [proposal])).get(proposal.key)!.id });
  }
}
