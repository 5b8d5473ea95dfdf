import type { ReactNode } from 'react';
import type { Item } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { useAction } from '../live/use-action.js';
import { Button } from '../ui/button.js';
import { Refusal } from '../ui/refusal.js';
import { Empty, Notice } from '../ui/surfaces.js';

interface IdleWorldProps {
  readonly world: Exclude<Item<'listWorlds'>, { status: 'Running' }>;
  readonly onReloaded: () => void;
}

/** A world that has stopped, or is still being loaded. */
export function IdleWorld({ world: { id, status, durable, error }, onReloaded }: IdleWorldProps): ReactNode {
  const client = useClient();
  const reload = useAction();
  if (status === 'Loading') return <Empty icon="clock" title={`${id} is being loaded`} />;
  return (
    <Empty icon="world" title={`${id} has stopped`}>
      {error && (
        <Notice tone="bad">
          <p>
            {error.message} <code>{error.code}</code>
          </p>
        </Notice>
      )}
      <p>
        {durable
          ? 'Mend the cause, then reload it from its records.'
          : 'It was not stored, so it can only be deleted.'}
      </p>
      {durable && (
        <div className="row world-start">
          <Button
            look="primary"
            icon="undo"
            needs="server"
            isBusy={reload.isBusy}
            onClick={() => reload.run(() => client.reloadWorld({ world: id }).finally(onReloaded))}
          >
            Reload
          </Button>
        </div>
      )}
      <Refusal error={reload.error} />
    </Empty>
  );
}
