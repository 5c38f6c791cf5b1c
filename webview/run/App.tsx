import type { ShownRun } from '../../src/extension/run-panel/protocol';
import { formatMinutes, minutesSince } from '../../src/system/time';
import { Button } from '../ui/Button';
import { Icon, type Tone } from '../ui/Icon';
import { useNow } from '../ui/useNow';
import './App.css';
import { Lanes, Matrix, Packets } from './Sections';
import { send, useShown } from './store';

const LOOKS: Record<ShownRun['status'], [icon: string, tone?: Tone]> = {
  running: ['loading'],
  pausing: ['loading'],
  paused: ['debug-pause'],
  interrupted: ['debug-disconnect', 'warning'],
  waiting: ['bell', 'warning'],
  ended: ['watch', 'warning'],
  stopped: ['debug-stop'],
  complete: ['verified', 'good'],
};

const PLAIN_NAMES: Partial<Record<string, string>> = {
  'active packet': 'current ticket',
  'decision debt': 'open decisions',
};

function Header({ run, locked }: { run: ShownRun; locked: boolean }) {
  const { status, spentMs, timeboxMs, at } = run;
  const now = useNow();
  const isLive = status === 'running' || status === 'pausing';
  const time = [
    formatMinutes(minutesSince(at - spentMs, isLive ? Math.max(now, at) : at)),
    timeboxMs && formatMinutes(Math.round(timeboxMs / 60_000)),
  ];
  const [icon, tone] = LOOKS[status];
  const button = (kind: 'pause' | 'resume' | 'stop' | 'plan', label: string, disabled = locked) => (
    <Button secondary={kind !== 'resume'} disabled={disabled} onClick={() => send({ kind })}>
      {label}
    </Button>
  );
  return (
    <header>
      <div>
        <h1 dir="auto">{run.title}</h1>
        <p role="status">
          <Icon name={icon} tone={tone} /> {run.outcome}
        </p>
        <p className="muted">
          {[time.filter(Boolean).join(' of '), run.cost, ...(isLive ? run.doing : [])].join(' · ')}
        </p>
      </div>
      <div className="controls">
        {isLive && button('pause', 'Pause', locked || status === 'pausing')}
        {['paused', 'interrupted', 'waiting'].includes(status) && button('resume', 'Resume')}
        {status !== 'complete' && status !== 'stopped' && button('stop', 'Stop')}
        {button('plan', 'Open plan', false)}
      </div>
    </header>
  );
}

export function App() {
  const shown = useShown();
  if (!shown) return null;
  const { run, readOnly } = shown;
  if (!run)
    return (
      <main className="run">
        <h1>No run yet</h1>
        <p>Auto takes a request or a PRD through tickets, proof and review to its delivery.</p>
        <p>
          <Button disabled={readOnly !== undefined} onClick={() => send({ kind: 'start' })}>
            Start a run
          </Button>
        </p>
      </main>
    );
  return (
    <main className="run">
      <Header run={run} locked={readOnly !== undefined} />
      {run.handoff.length > 0 && (
        <section aria-label="Where it stands">
          <h2>Where it stands</h2>
          {run.handoff.map((line, at) => (
            <p key={at} dir="auto">
              {line}
            </p>
          ))}
        </section>
      )}
      <section aria-labelledby="capsule">
        <h2 id="capsule">Status</h2>
        <dl>
          {run.capsule.map(([name, value]) => (
            <div key={name}>
              <dt>{PLAIN_NAMES[name] ?? name}</dt>
              <dd dir="auto">{value}</dd>
            </div>
          ))}
        </dl>
      </section>
      <Packets packets={run.packets} />
      <Matrix matrix={run.matrix} />
      <Lanes lanes={run.lanes} />
    </main>
  );
}
