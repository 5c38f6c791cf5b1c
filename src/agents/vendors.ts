import which from 'which';
import type { Vendor } from '../ledger/config/agent-settings';
import type { Role } from '../ledger/model/vocabulary';

export const VENDOR_NAMES: Record<Vendor, string> = { claude: 'Claude Code', codex: 'Codex' };

export const variableOf = (vendor: Vendor): string => `CT2_${vendor.toUpperCase()}_CMD`;
export const programNameOf = (vendor: Vendor): string => process.env[variableOf(vendor)] || vendor;
export const programOf = (vendor: Vendor): string | undefined =>
  which.sync(programNameOf(vendor), { nothrow: true }) ?? undefined;

/** The usual one first, so that the two lenses differ where both are installed. */
export const vendorsFor = (role: Role): [Vendor, Vendor] =>
  role.endsWith('-cx') ? ['codex', 'claude'] : ['claude', 'codex'];

/** The name of our server in an agent's configuration. */
export const SERVER = 'ct2';

/** Codex gives up on a tool after a minute, and a ticket's checks may take far longer. */
export const TOOL_TIMEOUT_SECONDS = 3600;
