/** The guard as a PreToolUse hook of Claude Code. */
export const guardHook = (command: string) => ({
  matcher: 'Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Read|Grep',
  hooks: [{ type: 'command', command }],
});
