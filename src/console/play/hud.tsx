/** The widgets round the stage. They are text and buttons, so that a screen reader and a finger can use them. */
import { useState, type CSSProperties, type ReactNode } from 'react';
import { hasTag, type MirroredSystem } from '../../client/index.js';
import { amountOf, fillOf } from '../scene/looks.js';
import type { Controls } from './controls.js';
import { capOf } from './keys.js';
import { keysOf, type AbilitySlot, type Screen } from './screen.js';

interface Shown {
  readonly screen: Screen;
  readonly system: MirroredSystem | undefined;
}

function paint(colour: string, fill: number): CSSProperties {
  return { '--colour': colour, '--fill': fill } as CSSProperties;
}

export function Readings({ screen, system }: Shown): ReactNode {
  const valueOf = (attribute: string): number => Math.ceil(amountOf(attribute, system) ?? 0);
  return (
    <div className="readings">
      {screen.meters.map((meter, index) => (
        <div
          key={index}
          className="meter"
          role="meter"
          aria-label={meter.label}
          aria-valuenow={valueOf(meter.attribute)}
          aria-valuemax={amountOf(meter.max, system)}
          style={paint(meter.color, fillOf(meter, system) ?? 0)}
        >
          <small>{meter.label}</small>
          <strong className="number">{valueOf(meter.attribute)}</strong>
        </div>
      ))}
      <dl className="counters">
        {screen.counters.map(({ label, attribute }, index) => (
          <div key={index}>
            <dt>{label}</dt>
            <dd className="number">{valueOf(attribute)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function noticesOf({ screen, system }: Shown): string[] {
  return screen.notices.flatMap(({ tag, text }) => (system && hasTag(system, tag) ? [text] : []));
}

export function AbilityButton({ controls, slot }: { controls: Controls; slot: AbilitySlot }): ReactNode {
  const { player, screen } = controls;
  const left = player.cooldownOf(slot.ability);
  // A mirror knows when a cooldown ends, and not when it began.
  const [whole, setWhole] = useState(0);
  if (left === 0 ? whole > 0 : (left ?? 0) > whole) setWhole(left ?? 0);
  const verdict = left === 0 ? player.canActivate(slot.ability) : undefined;
  const key = `button ${slot.input}`;
  const hold = (): void => void controls.press(key, slot.input);
  const release = (): void => controls.release(key);
  return (
    <button
      type="button"
      className="ability"
      aria-disabled={verdict?.ok ? undefined : true}
      title={verdict?.ok === false ? verdict.detail : undefined}
      style={paint(slot.color, left === 0 ? 1 : 1 - Math.min(1, left && whole ? left / whole : 1))}
      onPointerDown={hold}
      onPointerUp={release}
      onPointerLeave={release}
      // The focus stays on the stage, where the space bar belongs to the game.
      onMouseDown={(event) => event.preventDefault()}
      onContextMenu={(event) => event.preventDefault()}
      onClick={({ detail }) => {
        if (detail === 0) hold();
        release();
      }}
    >
      <strong>{slot.label}</strong>
      {left ? (
        <span className="number">{(Math.ceil(left * 10) / 10).toFixed(1)} s</span>
      ) : (
        <Keys keys={keysOf(screen, slot.input)} />
      )}
    </button>
  );
}

function Keys({ keys }: { keys: readonly string[] }): ReactNode {
  return (
    <span className="keys">
      {keys.map((key) => (
        <kbd key={key}>{capOf(key)}</kbd>
      ))}
    </span>
  );
}

export function Help({ screen }: { screen: Screen }): ReactNode {
  const moving = [...screen.keys].flatMap(([key, input]) => (screen.directions.has(input) ? [key] : []));
  return (
    <div id="play-help" className="play-help">
      <p className="with-keys">
        {moving.length > 0 && (
          <span>
            Move with <Keys keys={moving} />
          </span>
        )}
        <span>Aim with the pointer. Without it, you aim at the nearest foe.</span>
      </p>
      <p className="with-touch">Drag to move, tap to aim. Buttons pick the nearest foe.</p>
    </div>
  );
}
