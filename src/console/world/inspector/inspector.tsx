import './inspector.css';
import { useState, type ReactNode } from 'react';
import type { Reply } from '../../../client/index.js';
import { useClient } from '../../live/session.js';
import { Button } from '../../ui/button.js';
import { Confirmation } from '../../ui/confirmation.js';
import { Fetched } from '../../ui/fetched.js';
import { Choice } from '../../ui/fields.js';
import { setQuery, usePlace } from '../../ui/place.js';
import { Empty, Panel } from '../../ui/surfaces.js';
import type { Search } from '../map/search-painter.js';
import { selectActor } from '../selection.js';
import { Abilities } from './abilities.js';
import { Attributes } from './attributes.js';
import { EditDialog } from './edit-dialog.js';
import { Effects } from './effects.js';
import { Makeup } from './makeup.js';
import { useSubjectRead, type Subject } from './subject.js';
import { Targeting } from './targeting.js';

const TABS = [
  ['', 'Actor'],
  ['attributes', 'Attributes'],
  ['abilities', 'Abilities'],
  ['targeting', 'Targeting'],
] as const;

interface InspectorProps extends Subject {
  readonly onSearch: (search: Search | undefined) => void;
}

export function Inspector({ onSearch, ...subject }: InspectorProps): ReactNode {
  const client = useClient();
  const asked = usePlace().query.get('tab');
  const [tab] = TABS.find(([name]) => name === asked) ?? TABS[0];
  const [dialog, setDialog] = useState<'edit' | 'destroy'>();
  const { id, mirror } = subject;
  const address = { world: mirror.id, actor: id };
  const live = useSubjectRead(subject, 'actor', (api, options) => api.getActor(address, options));
  const close = (): void => setDialog(undefined);
  const tools = (
    <>
      <Button needs="server" onClick={() => setDialog('edit')}>
        Edit
      </Button>
      <Button look="danger" needs="server" onClick={() => setDialog('destroy')}>
        Destroy
      </Button>
    </>
  );
  return (
    <Panel title={id} className="inspector" tools={tools}>
      <Choice label="Inspect" options={TABS} value={tab} onChange={(value) => setQuery({ tab: value })} />
      <div className="scrolls" tabIndex={0} role="group" aria-label="Details">
        {tab === 'targeting' ? (
          <Targeting {...subject} onSearch={onSearch} />
        ) : (
          <Fetched live={live}>{(actor) => <Tab tab={tab} subject={subject} actor={actor} />}</Fetched>
        )}
      </div>
      {dialog === 'edit' && live.data && <EditDialog world={mirror.id} actor={live.data} onClose={close} />}
      {dialog === 'destroy' && (
        <Confirmation
          title={`Destroy ${id}`}
          verb="Destroy it"
          look="danger"
          needs="server"
          perform={() => client.destroyActor(address).then(() => selectActor(mirror.id, undefined))}
          onClose={close}
        >
          <p>It leaves the world, and every link to it is cleared.</p>
        </Confirmation>
      )}
    </Panel>
  );
}

function Tab({
  tab,
  subject,
  actor,
}: {
  tab: string;
  subject: Subject;
  actor: Reply<'getActor'>;
}): ReactNode {
  const system = actor.abilitySystem;
  if (tab === '') return <Makeup world={subject.mirror.id} actor={actor} />;
  if (!system) {
    return (
      <Empty title="It has no ability system">
        Its class gives it none of its own, and it has no player state with one.
      </Empty>
    );
  }
  if (tab === 'abilities') return <Abilities subject={subject} grants={system.abilities} />;
  return (
    <>
      <Attributes subject={subject} attributes={system.attributes} />
      <Effects subject={subject} system={system} />
    </>
  );
}
