import { useState, type ReactNode } from 'react';
import type { Reply } from '../../client/index.js';
import { useClient } from '../live/session.js';
import type { Point } from '../scene/draw-looks.js';
import { Confirmation } from '../ui/confirmation.js';
import { Choice, Picker, TextField } from '../ui/fields.js';
import { Refusal } from '../ui/refusal.js';
import { ActorFields, draftOf, readDraft, type Standing } from './actor-fields.js';
import { selectActor } from './selection.js';
import { useDefinitions } from './use-definitions.js';

const BUILT_IN = ['Actor', 'Pawn', 'Character', 'PlayerController', 'AIController', 'PlayerState'];
const KINDS = [
  ['actor', 'An actor'],
  ['player', 'A player'],
] as const;

interface SpawnDialogProps {
  readonly world: string;
  readonly at: Point;
  /** It says what a player is. */
  readonly experience: Reply<'getWorld'>['experience'];
  readonly onClose: () => void;
}

export function SpawnDialog({ world, at, experience, onClose }: SpawnDialogProps): ReactNode {
  const client = useClient();
  const definitions = useDefinitions(world);
  const start: Standing = {
    location: { x: Math.round(at.x), y: Math.round(at.y), z: 0 },
    rotation: { pitch: 0, yaw: 0, roll: 0 },
    team: null,
    facts: {},
  };
  const [kind, setKind] = useState<'actor' | 'player'>('actor');
  const [chosen, setChosen] = useState<string>();
  const [id, setId] = useState('');
  const [draft, setDraft] = useState(draftOf(start));
  const classes = [...new Set([...(definitions.data?.actorClasses ?? []), ...BUILT_IN])];
  const actorClass =
    chosen ?? classes.find((name) => name === experience?.defaultPawn) ?? classes[0] ?? 'Actor';

  async function spawn(): Promise<void> {
    const fields = { world, id: id.trim() || undefined, ...readDraft(draft, start) };
    if (kind === 'actor')
      return selectActor(world, (await client.spawnActor({ ...fields, class: actorClass })).id);
    const { pawn, playerState } = await client.addPlayer(fields);
    selectActor(world, pawn ?? playerState);
  }

  return (
    <Confirmation title="Spawn" verb="Spawn it" needs="server" perform={spawn} onClose={onClose}>
      {experience && <Choice label="What to spawn" options={KINDS} value={kind} onChange={setKind} />}
      {kind === 'player' && (
        <small>The experience's player state, which gets the id, and a pawn for it.</small>
      )}
      <div className="fields">
        {kind === 'actor' && (
          <Picker label="Class" options={classes} value={actorClass} onChange={setChosen} />
        )}
        <TextField
          label="Id"
          placeholder="Generated if empty"
          spellCheck={false}
          value={id}
          onChange={setId}
        />
      </div>
      <ActorFields value={draft} onChange={setDraft} />
      <Refusal error={definitions.error} />
    </Confirmation>
  );
}
