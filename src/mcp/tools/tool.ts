import type { Tool as Definition, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import english from 'zod/v4/locales/en.js';
import * as z from 'zod/mini';
import type { LensSession } from '../../agents/interactive/lens-session';
import type { Seat } from '../../agents/interactive/seats';
import type { CheckProgress } from '../../core/verify/run-checks';
import { Refusal } from '../../ledger/model/problem';
import type { Role } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { openForWriting } from '../../ledger/store/lock';

export interface ToolCall<Opened extends Ledger = Ledger> {
  /** Opened for this call alone. */
  ledger: Opened;
  role: Role | undefined;
  /** Only where the role is a lens. */
  lens: LensSession | undefined;
  /** The name that the agent's program gave itself. */
  client: string;
  progress: CheckProgress;
  warn: (message: string) => void;
}

export interface Tool {
  definition: Definition;
  seats: readonly Seat[];
  run(args: unknown, call: ToolCall): Promise<object>;
}

/** Clients go by these when they decide whether to ask the user. */
const EFFECTS = {
  reads: { readOnlyHint: true },
  writes: { destructiveHint: false, openWorldHint: false },
  undoes: { destructiveHint: true, openWorldHint: false },
  // A bound command is the project's own code, and runs outside the agent's sandbox.
  runs: { destructiveHint: true, openWorldHint: true },
} satisfies Record<string, ToolAnnotations>;

export const EVERYONE: readonly Seat[] = ['helm', 'forge', 'lens', 'assistant'];
export const ticket = z.string();

type ToolEffect = keyof typeof EFFECTS;
/** A tool that runs checks may be one that a lens uses, and then writes nothing. */
type LedgerFor<Kind extends ToolEffect> = Kind extends 'writes' | 'undoes' ? WritableLedger : Ledger;

interface ToolSpec<Shape extends z.core.$ZodShape, Kind extends ToolEffect> {
  name: string;
  description: string;
  effect: Kind;
  seats: readonly Seat[];
  input: Shape;
  run(args: z.infer<z.ZodMiniObject<Shape, z.core.$strict>>, call: ToolCall<LedgerFor<Kind>>): object | Promise<object>;
}

/** Every definition is in the agent's context on every turn, so what tells it nothing is left out. */
function leanSchema(schema: z.ZodMiniType): Definition['inputSchema'] {
  const isNoise = (key: string, value: unknown) =>
    key === '$schema' || key === 'additionalProperties' || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  const json = JSON.stringify(z.toJSONSchema(schema), (key, value: unknown) =>
    isNoise(key, value) ? undefined : value,
  );
  return JSON.parse(json) as Definition['inputSchema'];
}

export function defineTool<Shape extends z.core.$ZodShape, Kind extends ToolEffect>(spec: ToolSpec<Shape, Kind>): Tool {
  const { name, description, effect, seats } = spec;
  const schema = z.strictObject(spec.input);
  return {
    definition: { name, description, inputSchema: leanSchema(schema), annotations: EFFECTS[effect] },
    seats,
    async run(args, call) {
      const { data, error } = schema.safeParse(args ?? {}, { error: english().localeError });
      const open = () =>
        (effect === 'writes' || effect === 'undoes' ? openForWriting(call.ledger) : call.ledger) as LedgerFor<Kind>;
      if (!error) return spec.run(data, { ...call, ledger: open() });
      const takes = Object.keys(spec.input).join(', ');
      throw new Refusal(
        'usage',
        `The arguments do not fit "${name}", which takes ${takes}.\n${z.prettifyError(error)}`,
      );
    },
  };
}
