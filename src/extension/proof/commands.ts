import * as vscode from 'vscode';
import { withWorkingFiles } from '../../core/git/files/fingerprint';
import { workdirOf } from '../../core/git/files/workdir';
import { draftFollowUp } from '../../core/landing/follow-up';
import { filesChanged } from '../../core/reviews/change';
import { type CriterionProof, proofOf } from '../../core/verify/criteria-proof';
import { setTicks } from '../../core/verify/tick';
import { staleFiles } from '../../core/verify/wording';
import { paths } from '../../ledger/model/paths';
import { inPlainWords } from '../../ledger/model/plain-words';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { readRegression, regressedCriteria } from '../../ledger/records/regression';
import { listSome } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger, savedTicket, type Target, ticketCommand } from '../projects/target';
import { runTask } from '../tasks/run';
import { command, pickOne } from '../ui/failures';
import { openFile, uriOf } from '../ui/files';
import { inert } from '../ui/text';
import { openMultiDiff, workingFile } from './code-diff';
import { doubtCommand } from './doubts';
import { outputFiles, showText } from './output';

async function runChecks(busy: BusyTickets, target: Target, ac?: number): Promise<void> {
  await busy.run({ target, checking: ac ? [ac] : [] }, async () => {
    const { id, state } = await savedTicket(target);
    await target.project.saveCode();
    const flags = [...(ac ? ['--ac', String(ac)] : []), ...(state === 'in-progress' ? ['--tick'] : [])];
    await runTask(target.project, ['ac-verify', id, ...flags], { reveal: true });
  });
}

async function setTick(busy: BusyTickets, target: Target, checked: boolean, given?: number): Promise<void> {
  const ledger = target.project.writable();
  const ticket = await savedTicket(target);
  const choices = ticket.criteria
    .filter((criterion) => criterion.checked !== checked)
    .map(({ number, label }) => ({ label: inert(label), description: `criterion ${number}`, number }));
  if (!given && choices.length === 0)
    throw new Refusal('not-found', `${ticket.name} has nothing to ${checked ? 'tick' : 'untick'}.`);
  const ac = given ?? (await pickOne(choices, { placeHolder: 'Choose a criterion', matchOnDescription: true }))?.number;
  if (!ac) return;
  if (!checked || !proofOf(ledger, ticket)[ac - 1]?.commands.length)
    return setTicks(ledger, ticket.name, [ac], checked);

  await busy.run({ target, checking: [ac] }, async () => {
    await target.project.saveCode();
    await runTask(target.project, ['tick', ticket.id, String(ac)], { reveal: true });
  });
}

/** Runs an action on the run that decides a criterion's state. */
const onRun =
  (act: (project: Project, ticket: Ticket, proof: CriterionProof) => Thenable<unknown>) =>
  async ({ project, file }: Target, ac: number) => {
    const ticket = project.board.catalog.read(file.name, [file.state]);
    const proof = proofOf(project.view, ticket, project.board.workOn(ticket.path)?.fingerprint)[ac - 1];
    if (!proof?.run) throw new Refusal('not-found', `AC${ac} has not been run.`);
    await act(project, ticket, proof);
  };

const showOutput = onRun((project, { id }, { number, run }) =>
  showText(outputFiles.uri(project, `${id} AC${number}.log`, { record: run!.path })),
);

const showWhatChanged = onRun(async (project, ticket, proof) => {
  const title = `Changed since criterion ${proof.number} of ${ticket.id} ran`;
  const [base, workdir] = [proof.run?.fingerprint, workdirOf(project.view, ticket)];
  const files = await withWorkingFiles(project.writable(), ticket, { keep: false }, ({ git, fingerprint }) =>
    git && base ? filesChanged(git, base, fingerprint) : undefined,
  );
  if (files) return openMultiDiff(project, title, files, { base, workdir });
  // Without git, or when files changed under the run, only their names are on record.
  const items = (staleFiles(proof, project.board.workOn(ticket.path)) ?? []).map((path) => ({
    label: inert(path),
    path,
  }));
  const picked = await pickOne(items, { title });
  if (picked) await vscode.commands.executeCommand('vscode.open', workingFile(project, picked.path, workdir));
});

function showRegression({ project, file: { id } }: Target): Thenable<unknown> {
  const at = readRegression(project.view, id)?.timestamp ?? '';
  return showText(outputFiles.uri(project, `${id} recheck.log`, { regressed: id, at }));
}

async function recheck(project: Project | undefined, ids: string[]): Promise<void> {
  await project?.saveCode();
  if (!project || (await runTask(project, ['recheck', ...ids], { reveal: true }))) return;
  const ledger = project.fresh();
  const regressed = project.board
    .cardsIn('done')
    .filter(({ id }) => (ids.length === 0 || ids.includes(id)) && ledger.exists(paths.regression(id)));
  const [first, ...others] = regressed;
  const regression = first && readRegression(ledger, first.id);
  if (!first || !regression) return;

  const message =
    others.length > 0
      ? `Tickets ${listSome(regressed.map(({ id }) => id))} have regressed.`
      : `${regressedCriteria(regression)} of ticket ${first.id} has regressed.`;
  void vscode.window
    .showWarningMessage(inert(inPlainWords(message)), `Fix ${first.id}`)
    .then((choice) => choice && vscode.commands.executeCommand('ct2.fixRegression', uriOf(ledger, first.path)));
}

export const proofCommands = (projects: Projects, busy: BusyTickets): vscode.Disposable[] => [
  ticketCommand(projects, 'ct2.runChecks', ['in-progress', 'backlog'], (target, ac?: number) =>
    runChecks(busy, target, ac),
  ),
  ticketCommand(projects, 'ct2.runChecksBeforeStarting', ['backlog'], (target) => runChecks(busy, target)),
  ticketCommand(projects, 'ct2.tick', ['in-progress'], (target, ac?: number) => setTick(busy, target, true, ac)),
  ticketCommand(projects, 'ct2.untick', ['in-progress'], (target, ac?: number) => setTick(busy, target, false, ac)),
  doubtCommand(projects),
  ticketCommand(projects, 'ct2.showOutput', STATES, showOutput),
  ticketCommand(projects, 'ct2.showWhatChanged', STATES, showWhatChanged),
  ticketCommand(projects, 'ct2.showRegression', ['done'], showRegression),
  ticketCommand(projects, 'ct2.recheck', ['done'], (target) =>
    busy.run({ target, checking: [] }, () => recheck(target.project, [target.file.id])),
  ),
  command('ct2.recheckAll', async () =>
    recheck(await chooseProject(requireLedger(projects), 'Recheck which project?'), []),
  ),
  ticketCommand(projects, 'ct2.followUp', ['done'], async (target) => {
    const ledger = target.project.writable();
    await openFile(ledger, (await draftFollowUp(ledger, await savedTicket(target))).path, { preview: false });
  }),
];
