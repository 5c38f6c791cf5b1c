/** Every command that bears on the finished work, run on one fresh checkout of all of it. */
import fs from 'node:fs';
import { withCleanCheckout } from '../../core/git/checkouts/clean-checkout';
import { isLockOf } from '../../core/git/setup/installers';
import { touchedBy } from '../../core/tickets/touched-files';
import { type GateResult, type RepositoryGate, runGate } from '../../core/verify/repository-gates';
import { sealedBindings } from '../../core/verify/run-checks';
import { writablePath } from '../../ledger/store/disk';
import { listSome } from '../../ledger/text/lines';
import { fingerprintCode } from '../../runtime/code-watch';
import { outside } from '../discover/screen';
import { loweredGates } from './gate-scripts';
import type { LaneName } from './lanes';
import { changedByRun, leftOut, ticketOf } from './packets';
import type { SupervisedRun } from './run';
import type { Packet } from './tables';

/** Something that a fix packet can fix. With a `command`, that is bound to it. */
export interface WorkFault {
  /** The title of the review's finding, where it is one. */
  finding?: string;
  /** What should hold. */
  text: string;
  /** What has to be done about it, where `text` does not say what failed. */
  remedy?: string;
  detail: string;
  command?: string;
  file?: string;
}

const USUAL_UI = ['**/*.{css,scss,html,jsx,tsx,vue,svelte}'];

/** Runs commands in one checkout, each distinct one once, and gives a receipt for each claim. */
class Prover {
  readonly faults: WorkFault[] = [];
  private readonly results = new Map<string, GateResult>();

  constructor(
    private readonly run: SupervisedRun,
    private readonly workdir: string,
  ) {}

  async resultOf(gate: RepositoryGate): Promise<GateResult> {
    const { ledger, log, context } = this.run;
    const key = JSON.stringify([gate.command, gate.skippedIf, gate.required]);
    if (!this.results.has(key))
      this.results.set(
        key,
        await runGate(ledger, gate, log.subject, {
          ...context.progress,
          workdir: this.workdir,
          timeoutMs: context.millisecondsLeft,
        }),
      );
    if (context.millisecondsLeft <= 0) context.assertWithinCaps();
    return this.results.get(key)!;
  }

  async prove(key: string, lane: LaneName, claim: string, gates: RepositoryGate[]): Promise<boolean> {
    const results: GateResult[] = [];
    for (const gate of gates) results.push(await this.resultOf(gate));
    const failed = results.find(({ status }) => status !== 'passed');
    this.run.receipt(key, {
      lane,
      claim,
      ok: !failed,
      evidence: (failed ?? results.at(-1))?.evidence,
      detail: failed && `${failed.command} ${failed.outcome}`,
    });
    // A skip exits well, so it cannot be bound as a check.
    if (failed)
      this.faults.push({
        text: claim,
        remedy: `Make ${lane === 'gates' ? `the ${gates[0]!.name} gate` : `"${failed.command}"`} pass again`,
        detail: `${failed.command} ${failed.outcome}\n${failed.output}`,
        command: failed.status === 'failed' ? failed.command : undefined,
      });
    return !failed;
  }
}

/** In a checkout of its own, since a gate may well write those files too. */
async function proveGenerated(run: SupervisedRun, workdir: string): Promise<WorkFault[]> {
  const prover = new Prover(run, workdir);
  for (const [files, command] of Object.entries(run.profile.generated)) {
    const before = await fingerprintCode(run.ledger, workdir);
    const claim = `${files} is what its command writes.`;
    if (!(await prover.prove(`generated:${files}`, 'generated', claim, [{ name: `owner of ${files}`, command }])))
      continue;
    const { changed } = await fingerprintCode(run.ledger, workdir, before.fingerprint);
    if (changed.length === 0) continue;
    const detail = `${command} changes ${listSome(changed)}. Edit the source, and run it.`;
    run.receipt(`generated:${files}`, { lane: 'generated', claim, ok: false, detail });
    prover.faults.push(
      ...changed.slice(0, 1).map((file) => ({ text: claim, remedy: `Generate ${files} again`, detail, file })),
    );
  }
  return prover.faults;
}

/** Forge may change any file for which it gives a reason. A run may not. */
function proveScope(run: SupervisedRun, changed: string[]): WorkFault[] {
  const { log, profile } = run;
  const filesOf = (packets: Packet[]) => packets.flatMap(({ proposal }) => proposal.touched_files);
  const within = profile.mode === 'clean' ? filesOf(log.all('packet').slice(0, 1)) : profile.boundary;
  const isLeftOut = touchedBy(filesOf(leftOut(log)));
  const isPlanned = touchedBy(filesOf(log.donePackets.filter(({ isFix }) => !isFix)));
  const strays = [
    ...outside(within, changed).filter((file) => !isLockOf(changed, file)),
    ...changed.filter((file) => isLeftOut(file) && !isPlanned(file)),
  ];
  const [text, detail] = [
    'The change stays inside its scope.',
    `${listSome(strays)} is outside it. Put that back as it was.`,
  ];
  run.receipt('scope', {
    lane: 'behaviour',
    claim: text,
    ok: strays.length === 0,
    detail: strays.length > 0 ? detail : undefined,
  });
  return strays.length > 0 ? [{ text, remedy: `Undo the change to ${listSome(strays, 2)}`, detail }] : [];
}

/** The "before" is taken from the commit that the run started on, so it is the same whenever it is taken. */
async function takePictures(run: SupervisedRun, changed: string[], tipFolder: string): Promise<void> {
  const { ledger, log, settings, context } = run;
  const { capture: command, ui = USUAL_UI } = settings;
  if (!command || !changed.some(touchedBy(ui)))
    return log.set('waiver', 'pictures', {
      reason: command ? 'No file of the UI changed.' : 'No capture command is configured.',
    });
  const capture = async (name: string, workdir: string) => {
    const folder = writablePath(ledger, `${log.folder}/pictures/${name}`);
    fs.mkdirSync(folder, { recursive: true });
    const { status, evidence } = await runGate(ledger, { name: `pictures ${name}`, command }, log.subject, {
      ...context.progress,
      workdir,
      env: { CT2_CAPTURE_DIR: folder },
    });
    return { ok: status === 'passed' && fs.readdirSync(folder).length > 0, evidence };
  };
  const before = await withCleanCheckout(ledger, log.base!, context.progress, (workdir) => capture('before', workdir));
  const after = await capture('after', tipFolder);
  const [ok, claim] = [before.ok && after.ok, `${log.folder}/pictures/ shows the UI before and after.`];
  run.receipt('pictures', {
    lane: 'pictures',
    claim,
    ok,
    evidence: (before.ok ? after : before).evidence,
    detail: ok ? undefined : `${command} failed, or left nothing in CT2_CAPTURE_DIR`,
  });
}

async function proveAssumptions(run: SupervisedRun, prover: Prover): Promise<void> {
  const { log } = run;
  for (const { key, text, check, impact, holds, evidence, packet } of log.all('assumption')) {
    // A high-impact one is about the code before the work, and was checked there. If it was wrong, the user was asked.
    const isUnused = packet !== undefined && log.get('packet', packet)?.state !== 'done';
    if (impact === 'high' && holds !== undefined) {
      const claim = holds ? text : `You decided what to do, since this is wrong: ${text}`;
      run.receipt(`assumption:${key}`, {
        lane: 'assumptions',
        claim,
        ok: holds || log.get('decision', `assumption:${key}`)?.answer !== undefined,
        evidence,
      });
    } else if (isUnused) log.set('assumption', key, { isUnused });
    else
      log.set('assumption', key, {
        holds: await prover.prove(`assumption:${key}`, 'assumptions', text, [
          { name: `assumption ${key}`, command: check },
        ]),
      });
  }
}

export async function proveWork(run: SupervisedRun, tip: string): Promise<WorkFault[]> {
  const { ledger, log, context, profile } = run;
  run.checkpoint('the repository', 'every check and gate, on all the work');
  const changed = await changedByRun(run);
  const unfair = [...proveScope(run, changed), ...(await loweredGates(run))];
  if (unfair.length > 0) return unfair;
  const inCheckout = (prove: (workdir: string) => Promise<WorkFault[]>) =>
    withCleanCheckout(ledger, tip, context.progress, prove);
  const handEdits =
    Object.keys(profile.generated).length > 0 ? await inCheckout((workdir) => proveGenerated(run, workdir)) : [];
  return inCheckout(async (workdir) => {
    const prover = new Prover(run, workdir);
    for (const packet of log.donePackets) {
      const ticket = ticketOf(run, packet)!;
      const checks = sealedBindings(ledger, ticket).map(({ ac, command }) => ({
        name: `${ticket.id} AC${ac}`,
        command,
      }));
      await prover.prove(
        `packet:${packet.key}`,
        'behaviour',
        `Ticket ${ticket.id} is approved, and its checks pass on all the work.`,
        checks,
      );
    }
    for (const { key, text, command, receipt, packet } of log.all('scenario')) {
      const isDue = receipt.startsWith('scenario:') && (!packet || log.get('packet', packet)?.state === 'done');
      if (command && isDue) await prover.prove(receipt, 'scenarios', text, [{ name: `scenario ${key}`, command }]);
    }
    await proveAssumptions(run, prover);
    for (const gate of profile.harness)
      await prover.prove(`gate:${gate.name}`, 'gates', `The ${gate.name} gate passes.`, [gate]);
    await takePictures(run, changed, workdir);
    return [...handEdits, ...prover.faults];
  });
}
