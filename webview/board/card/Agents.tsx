import type { AgentAtWork } from '../../../src/features/board/card';
import { formatMinutes, minutesSince } from '../../../src/system/time';
import { useNow } from '../../ui/useNow';
import { Fact } from './Fact';

/** Who is at work on a ticket, at what, for how long and at what cost. */
export function Agents({ agents }: { agents: AgentAtWork[] }) {
  const now = useNow();
  return agents.map(({ role, step, since, cost }) => (
    <div key={role} className="facts">
      <Fact icon="loading" detail={`The ${role} agent is at work`}>
        {role}: {step}
      </Fact>
      <Fact icon="watch" detail="Since it took the ticket">
        {formatMinutes(minutesSince(since, now))}
      </Fact>
      {cost && (
        <Fact icon="credit-card" detail={`Its finished steps, as the agent reports them: ${cost}`}>
          {cost}
        </Fact>
      )}
    </div>
  ));
}
