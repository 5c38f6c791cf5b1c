import * as z from 'zod/mini';

/** The agents that have adapters of their own, and that a person can drive in a role. */
export const VENDORS = ['claude', 'codex'] as const;
export type Vendor = (typeof VENDORS)[number];

export const ACP_AGENTS = ['gemini', 'opencode', 'copilot', 'cursor', 'qwen', 'goose', 'kiro'] as const;
export type AcpAgent = (typeof ACP_AGENTS)[number];

export const KNOWN_AGENTS = [...VENDORS, ...ACP_AGENTS] as const;
export type KnownAgent = (typeof KNOWN_AGENTS)[number];

/** The keys of `agents:`. `default` stands for any that is left out. */
export const AGENT_ROLES = ['default', 'helm', 'helm-auto-cx', 'forge', 'lens-cc', 'lens-cx'] as const;

/** Made only for a file that has the block, since every command reads the file. */
export function agentSchema() {
  const about = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
    z.optional(schema).check(z.describe(description));
  const text = z.string('must be text');
  const words = z.array(text, 'must be a list, such as [my-agent, --quiet]');
  const amount = z.coerce.number('must be a number').check(z.positive('must be more than 0'));

  return z
    .strictObject(
      {
        use: about(z.enum(KNOWN_AGENTS, `must be one of ${KNOWN_AGENTS.join(', ')}`), 'The agent to start.'),
        acp: about(
          words.check(z.minLength(1, 'must name a program')),
          'Any other agent that speaks the Agent Client Protocol: a program and its arguments.',
        ),
        command: about(
          words.check(z.minLength(1, 'must name a program')),
          'Any other agent, which takes its prompt on stdin: a program and its arguments.',
        ),
        model: about(text, "The model. By default, the agent's own choice."),
        args: about(words, 'More arguments for the agent that use names.'),
        network: about(
          z.stringbool('must be true or false'),
          'For Codex as the builder: let its commands use the network, which tests that open a port need.',
        ),
        timeout_min: about(amount, 'Minutes allowed for one step. 30 by default.'),
        max_usd: about(amount, 'Dollars allowed for one ticket at one go, where the agent reports its cost.'),
        max_calls: about(amount, 'For forge: calls allowed for one ticket at one go. 6 by default.'),
        test_command: about(
          text,
          "For forge: what checks a ticket with no bindings. By default, the project's test script.",
        ),
        push: about(
          z.stringbool('must be true or false'),
          'For forge: push, and open a pull request, before submitting.',
        ),
      },
      'must hold only use, acp, command, model, args, network, timeout_min, max_usd, max_calls, test_command and push',
    )
    .check(
      z.refine(
        ({ use, acp, command }) => [use, acp, command].filter(Boolean).length <= 1,
        'must have only one of use, acp and command',
      ),
    );
}
export type AgentSettings = z.infer<ReturnType<typeof agentSchema>>;

/** A role with a `fault` is not started at all, since the default agent may be just what the user meant to avoid. */
export type AgentEntry =
  { settings: AgentSettings; fault?: undefined } | { fault: string; line: number; isUnknownRole?: true };

export function readAgentEntry(role: string, value: unknown, line: number): AgentEntry {
  if (!(AGENT_ROLES as readonly string[]).includes(role))
    return { fault: `agents.${role} is not a role. Use ${AGENT_ROLES.join(', ')}.`, line, isUnknownRole: true };
  const { data, error } = agentSchema().safeParse(value || {});
  if (data) return { settings: data };
  const { path, message } = error.issues[0]!;
  return { fault: `${['agents', role, ...path].join('.')} ${message}.`, line };
}
