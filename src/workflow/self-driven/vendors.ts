export const VENDORS = ['claude', 'codex'] as const;
export type Vendor = (typeof VENDORS)[number];

export const VENDOR_NAMES: Record<Vendor, string> = { claude: 'Claude Code', codex: 'Codex' };

/** The name of our server in an agent's configuration. */
export const SERVER = 'ct2';

/** Codex gives up on a tool after a minute, and a ticket's checks may take far longer. */
export const TOOL_TIMEOUT_SECONDS = 3600;
