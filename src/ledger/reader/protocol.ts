import { LEDGER, paths } from '../model/paths';
import { errorsIn, Refusal } from '../model/problem';
import { isRestorable, RESTORE_ADVICE } from './backup-place';
import type { Ledger } from './ledger';

/** Each version that has a migration to the next, then the current one. */
export const PROTOCOL_VERSIONS = ['0.1', '0.2', '0.3', '0.4'] as const;

export const installedProtocol = (): string => process.env.CT2_PROTOCOL_CURRENT?.trim() || PROTOCOL_VERSIONS.at(-1)!;

export interface ProtocolStatus {
  ledger: string;
  installed: string;
  status: 'compatible' | 'migrate' | 'upgrade-install' | 'invalid' | 'restore';
  /** What is wrong and what to run. Absent when compatible. */
  advice?: string;
}

export function compareVersions(a: string, b: string): number {
  const [[majorA, minorA], [majorB, minorB]] = [a.split('.'), b.split('.')];
  return Number(majorA) - Number(majorB) || Number(minorA) - Number(minorB);
}

export function protocolStatus(source: Ledger): ProtocolStatus {
  const installed = installedProtocol();
  const marker = source.exists(paths.protocolVersion) ? (source.readIfAble(paths.protocolVersion) ?? '') : '0.1';
  const ledger = marker.trim().slice(0, 40);
  const versions = { ledger, installed };

  if (isRestorable(source, paths.protocolVersion))
    return { ...versions, status: 'restore', advice: `Part of ${LEDGER}/ has been deleted. ${RESTORE_ADVICE}` };

  if (!/^(0|[1-9]\d*)\.(0|[1-9]\d*)$/.test(ledger)) {
    const advice = `${paths.protocolVersion} holds "${ledger}". Write the ledger's version there, such as ${installed}.`;
    return { ...versions, status: 'invalid', advice };
  }
  const order = compareVersions(ledger, installed);
  if (order === 0) return { ...versions, status: 'compatible' };

  const facts = `This .ct2 folder uses protocol ${ledger}, and this CT2 writes ${installed}.`;
  if (order > 0) return { ...versions, status: 'upgrade-install', advice: `${facts} Install a newer CT2.` };
  const steps = PROTOCOL_VERSIONS.slice(1).flatMap((to, index) =>
    compareVersions(to, ledger) > 0 ? [`ct2-migrate-${PROTOCOL_VERSIONS[index]}-${to}`] : [],
  );
  return { ...versions, status: 'migrate', advice: `${facts} Run: ${steps.join(' && ') || 'a newer migration'}` };
}

export function assertWritable(ledger: Ledger): void {
  if (process.env.CT2_STEP && process.env.CT2_PROJECT === ledger.project)
    throw new Refusal(
      'gate',
      'An agent does not write the ledger during a step. Give your answer, and CT2 records it.',
    );
  const { advice } = protocolStatus(ledger);
  if (advice) throw new Refusal('protocol', advice);
  const faults = errorsIn(ledger.config.problems);
  if (faults.length > 0) throw new Refusal('unreadable', `${paths.config} cannot be read.`, faults);
}
