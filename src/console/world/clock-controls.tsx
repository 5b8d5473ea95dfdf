import { useState, type FormEvent, type ReactNode } from 'react';
import type { Mirror } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { useAction } from '../live/use-action.js';
import { Button } from '../ui/button.js';
import { Refusal } from '../ui/refusal.js';
import { useMirrorRedraw } from './use-mirror.js';

/** The world's time and, if its clock is manual, the means to move it on. */
export function ClockControls({ mirror }: { mirror: Mirror }): ReactNode {
  return (
    <>
      <WorldTime mirror={mirror} />
      {mirror.world.clock === 'Manual' && <Stepper mirror={mirror} />}
    </>
  );
}

function WorldTime({ mirror }: { mirror: Mirror }): ReactNode {
  useMirrorRedraw(mirror, { matters: () => false, followsTime: true });
  return (
    <span className="number muted world-time" role="timer" aria-label="World time">
      {mirror.time.toFixed(mirror.world.clock === 'Manual' ? 3 : 0)} s
    </span>
  );
}

function Stepper({ mirror }: { mirror: Mirror }): ReactNode {
  const client = useClient();
  const [amount, setAmount] = useState('1');
  const { run, isBusy, error } = useAction();

  function step(seconds: number): void {
    // A step that is refused at its limit has still moved the clock.
    const sync = (): Promise<void> => mirror.sync().catch(() => undefined);
    run(() => client.stepWorld({ world: mirror.id, seconds }).finally(sync));
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    step(Number(amount));
  }

  // Rounded up to the world's microseconds, or it could end just short of the tick.
  const tick = Math.ceil(1e6 / mirror.world.tickRate) / 1e6;
  return (
    <>
      <form className="row stepper" onSubmit={submit}>
        <Button needs="server" isBusy={isBusy} title="Step one tick" onClick={() => step(tick)}>
          Tick
        </Button>
        <Button type="submit" icon="play" needs="server" isBusy={isBusy}>
          Step
        </Button>
        <label>
          <input
            type="number"
            step="any"
            required
            aria-label="Seconds to step"
            value={amount}
            onChange={({ target }) => setAmount(target.value)}
          />{' '}
          s
        </label>
      </form>
      <Refusal error={error} />
    </>
  );
}
