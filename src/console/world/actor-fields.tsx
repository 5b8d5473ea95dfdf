import type { ReactNode } from 'react';
import type { Rotation, Vector } from '../../client/index.js';
import { TextField } from '../ui/fields.js';

/** What is typed of an actor's place and side. */
export type Draft = Readonly<Record<'x' | 'y' | 'z' | 'yaw' | 'team' | 'facts', string>>;

export interface Standing {
  readonly location: Vector;
  readonly rotation: Rotation;
  readonly team: number | null;
  readonly facts: Readonly<Record<string, boolean>>;
}

export function draftOf({ location: { x, y, z }, rotation, team, facts }: Standing): Draft {
  const text = (value: number): string => String(Math.round(value * 100) / 100);
  const held = Object.keys(facts).filter((name) => facts[name]);
  return {
    x: text(x),
    y: text(y),
    z: text(z),
    yaw: text(rotation.yaw),
    team: `${team ?? ''}`,
    facts: held.join(', '),
  };
}

/** `before` gives what the draft has no field for, and the facts to make false if they are no longer listed. */
export function readDraft({ x, y, z, yaw, team, facts }: Draft, before: Standing): Standing {
  const held = facts.split(',').flatMap((name) => name.trim() || []);
  const names = [...Object.keys(before.facts), ...held];
  return {
    location: { x: Number(x), y: Number(y), z: Number(z) },
    rotation: { ...before.rotation, yaw: Number(yaw) },
    team: team === '' ? null : Number(team),
    facts: Object.fromEntries(names.map((name) => [name, held.includes(name)])),
  };
}

export function ActorFields({
  value,
  onChange,
}: {
  value: Draft;
  onChange: (draft: Draft) => void;
}): ReactNode {
  const field = (name: keyof Draft): { value: string; onChange: (text: string) => void } => ({
    value: value[name],
    onChange: (text) => onChange({ ...value, [name]: text }),
  });
  return (
    <>
      <div className="fields actor-numbers">
        <TextField label="X" type="number" step="any" {...field('x')} />
        <TextField label="Y" type="number" step="any" {...field('y')} />
        <TextField label="Z" type="number" step="any" {...field('z')} />
        <TextField label="Yaw" type="number" step="any" {...field('yaw')} />
        <TextField label="Team" type="number" placeholder="None" {...field('team')} />
      </div>
      <TextField
        label="Facts"
        hint="Those that are true, with commas between. Init states wait for them."
        spellCheck={false}
        {...field('facts')}
      />
    </>
  );
}
