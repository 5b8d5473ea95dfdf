import { useState, type ReactNode } from 'react';
import type { Reply } from '../../../client/index.js';
import { useClient } from '../../live/session.js';
import { Confirmation } from '../../ui/confirmation.js';
import { ActorFields, draftOf, readDraft, type Draft } from '../actor-fields.js';

interface EditDialogProps {
  readonly world: string;
  readonly actor: Reply<'getActor'>;
  readonly onClose: () => void;
}

export function EditDialog({ world, actor, onClose }: EditDialogProps): ReactNode {
  const client = useClient();
  const [before] = useState(actor);
  const [draft, setDraft] = useState(draftOf(before));

  // Only what was edited is sent, or an actor that has walked on would be put back.
  function save(): Promise<unknown> {
    const { location, rotation, team, facts } = readDraft(draft, before);
    const isEdited = (name: keyof Draft): boolean => draft[name] !== draftOf(before)[name];
    return client.updateActor({
      world,
      actor: actor.id,
      ...((isEdited('x') || isEdited('y') || isEdited('z')) && { location }),
      ...(isEdited('yaw') && { rotation }),
      ...(isEdited('team') && { team }),
      ...(isEdited('facts') && { facts }),
    });
  }

  return (
    <Confirmation title={`Edit ${actor.id}`} verb="Save" needs="server" perform={save} onClose={onClose}>
      <ActorFields value={draft} onChange={setDraft} />
    </Confirmation>
  );
}
