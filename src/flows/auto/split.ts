import * as z from 'zod/mini';
import brief from '../../../spec/steps/split.md';
import { isTestFile } from '../../core/verify/trials/file-kinds';
import { listSome } from '../../ledger/text/lines';
import { prompt, quoted } from '../../runtime/prompt';
import { citationFault, outside } from '../discover/screen';
import { inBuildOrder, KINDS, openTicketsText, Proposal, proposalFaults, SEALING_RULES } from '../plan/proposals';
import { background } from '../supervisor/intake';
import { addPackets } from '../supervisor/packets';
import type { SupervisedRun } from '../supervisor/run';
import { HARNESSES, PACKET_MODES } from '../supervisor/tables';

const optionalText = z.optional(z.string());
const Planned = z.extend(Proposal, {
  kind: z.enum(KINDS),
  mode: z.optional(z.enum(PACKET_MODES)),
  serves: optionalText,
});
type Planned = z.infer<typeof Planned> & { joined?: string[] };

const Split = z.object({
  packets: z.array(Planned),
  sources: z.optional(z.array(z.string())),
  decisions: z.optional(
    z.array(
      z.object({
        question: z.string(),
        options: z.array(z.string()),
        packets: z.array(z.string()),
        irreversible: z.optional(z.boolean()),
      }),
    ),
  ),
  assumptions: z.optional(
    z.array(z.object({ text: z.string(), impact: z.enum(['high', 'low']), check: z.string(), packet: optionalText })),
  ),
  scenarios: z.optional(
    z.array(
      z.object({
        text: z.string(),
        packet: optionalText,
        harness: z.enum(HARNESSES),
        command: optionalText,
        not_applicable: optionalText,
      }),
    ),
  ),
});
type Split = z.infer<typeof Split>;

const isDocumentation = (file: string): boolean => /(^|\/)docs?\/|\.(md|mdx|rst|txt|adoc)$/i.test(file);
const isFragment = ({ touched_files }: Planned): boolean =>
  touched_files.every((file) => isTestFile(file) || isDocumentation(file));

/** A fragment joins the packet that it serves, depends on or is needed by, or else the last. Returns each key's new home too. */
function joinFragments(planned: Planned[]): { packets: Planned[]; homeOf: (key: string) => string } {
  const ordered = inBuildOrder(planned);
  const hosts = ordered.filter((packet) => !isFragment(packet));
  const hostOf = (packet: Planned): Planned =>
    hosts.includes(packet)
      ? packet
      : (hosts.find(({ key }) => key === packet.serves) ??
        hosts.findLast(({ key }) => packet.depends_on?.includes(key)) ??
        hosts.find(({ depends_on }) => depends_on?.includes(packet.key)) ??
        hosts.at(-1) ??
        packet);
  const homes = new Map(ordered.map((packet) => [packet.key, hostOf(packet).key]));
  const homeOf = (key: string) => homes.get(key) ?? key;
  const packets = (hosts.length > 0 ? hosts : ordered).map((host) => {
    const fragments = ordered.filter((each) => each !== host && homeOf(each.key) === host.key);
    const all = <Item>(pick: (packet: Planned) => Item[]) => [...new Set([host, ...fragments].flatMap(pick))];
    return {
      ...host,
      requirements: all(({ requirements }) => requirements),
      constraints: all(({ constraints }) => constraints),
      touched_files: all(({ touched_files }) => touched_files),
      criteria: all(({ criteria }) => criteria),
      depends_on: all(({ depends_on = [] }) => depends_on.map(homeOf)).filter((key) => key !== host.key),
      joined: fragments.map(({ title }) => title),
    };
  });
  return { packets, homeOf };
}

function splitFaults(
  { ledger, profile }: SupervisedRun,
  { packets: planned, decisions = [], assumptions = [], scenarios = [] }: Split,
): string[] {
  const keys = planned.map(({ key }) => key);
  if (inBuildOrder(planned).length < planned.length || new Set(keys).size < keys.length)
    return proposalFaults(ledger, planned);
  const { packets } = joinFragments(planned);
  const detached = packets.filter(({ mode }) => mode === 'detached').map(({ key }) => key);
  const named = [
    ...planned.flatMap(({ depends_on = [] }) => depends_on),
    ...decisions.flatMap((each) => each.packets),
    ...[...assumptions, ...scenarios].flatMap(({ packet }) => packet || []),
  ];
  return [
    packets.length === detached.length && 'There is no packet that the request needs.',
    packets.length > profile.maxPackets &&
      `There are ${packets.length} packets, and ${profile.maxPackets} are the most.`,
    ...named.map((key) => !keys.includes(key) && `There is no packet "${key}".`),
    ...packets.flatMap(({ key, criteria, touched_files, depends_on = [], mode }) => [
      !criteria.some(({ check }) => check?.trim()) && `Packet "${key}" has no check.`,
      outside(profile.boundary, touched_files).length > 0 &&
        `Packet "${key}" touches ${listSome(outside(profile.boundary, touched_files))}, outside the boundary.`,
      mode !== 'detached' &&
        depends_on.some((each) => detached.includes(each)) &&
        `Packet "${key}" cannot depend on a detached one.`,
    ]),
    ...decisions.map(({ question }) => question.trim() === '' && 'A decision has no question.'),
    ...assumptions.map(({ text, check }) => check.trim() === '' && `The assumption "${text}" has no check.`),
    ...scenarios.map(
      ({ text, command, not_applicable }) =>
        !command?.trim() && !not_applicable?.trim() && `The scenario "${text}" has neither a command nor a reason.`,
    ),
    ...proposalFaults(ledger, packets),
  ].filter((fault) => fault !== false);
}

/** Has the source split into packets, with the decisions, assumptions and scenarios that go with them. */
export async function splitIntoPackets(run: SupervisedRun, source: string): Promise<void> {
  const { log, ledger, profile } = run;
  const limits = `At most ${profile.maxPackets} packets${profile.boundary.length > 0 ? `, all inside ${profile.boundary.join(', ')}` : ''}.`;
  const split = await run.ask('split', {
    name: 'split',
    prompt: prompt(
      brief,
      SEALING_RULES,
      limits,
      quoted('The source', source),
      background(run),
      quoted('Open tickets, which are not yours to plan', openTicketsText(ledger)),
    ),
    answer: Split,
    faultsOf: (answer) => splitFaults(run, answer),
  });
  const { packets, homeOf } = joinFragments(split.packets);
  const home = (key: string | undefined) => (key ? homeOf(key) : undefined);
  addPackets(
    run,
    packets.map(({ kind, mode = 'blocking', joined, ...proposal }) => ({ proposal, kind, mode, joined })),
  );
  for (const file of split.sources ?? [])
    if (!log.get('source', file) && !citationFault(ledger, ledger.workdir, { file }))
      log.set('source', file, { note: 'Read by the planner.' });
  split.decisions?.forEach((each, at) =>
    log.add('decision', `d${at + 1}`, { ...each, packets: each.packets.map(homeOf) }),
  );
  split.assumptions?.forEach((each, at) => log.add('assumption', `a${at + 1}`, { ...each, packet: home(each.packet) }));
  split.scenarios?.forEach(({ not_applicable, ...each }, at) =>
    log.add('scenario', `s${at + 1}`, {
      ...each,
      packet: home(each.packet),
      notApplicable: each.command?.trim() ? undefined : not_applicable,
      receipt: `scenario:s${at + 1}`,
    }),
  );
}
