import { useState, type ReactNode } from 'react';
import type { Change } from '../../client/index.js';
import { useLive } from '../live/use-live.js';
import { PlanDialog } from '../targets/plan-dialog.js';
import { describeScope } from '../targets/scope.js';
import { Move } from '../targets/states.js';
import { Button } from '../ui/button.js';
import { Fetched } from '../ui/fetched.js';
import { Empty, Panel } from '../ui/surfaces.js';
import { Time } from '../ui/time.js';
import { useFirst } from '../ui/use-first.js';

const PAGE_SIZE = 10;

export function AuditTrail(): ReactNode {
  // The way back from the page that is shown to the newest.
  const [pages, setPages] = useState<readonly string[]>([]);
  const [reverting, setReverting] = useState<Change>();
  const page = pages.at(-1);
  const live = useLive({
    key: `changes ${page}`,
    read: (client, options) => client.listChanges({ limit: PAGE_SIZE, page }, options),
    on: ['change.'],
  });
  const next = live.data?.next;
  const tools = (page ?? next) && (
    <>
      <Button
        whyNot={page ? undefined : 'These are the newest.'}
        onClick={() => setPages(pages.slice(0, -1))}
      >
        Newer
      </Button>
      <Button
        whyNot={next ? undefined : 'These are the oldest.'}
        onClick={() => next && setPages([...pages, next])}
      >
        Older
      </Button>
    </>
  );
  return (
    <Panel title="Audit trail" tools={tools} className="audit">
      <Fetched live={live}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="No target has been changed">
              Each change is kept here, with who made it and why.
            </Empty>
          ) : (
            <ol className="items">
              {items.map((change) => (
                <li key={change.id}>
                  <div>
                    <Edits before={change.before} after={change.after} />
                    <small>
                      #{change.id} · {change.by} · <Time at={change.at} />
                      {change.reverts && ` · reverts #${change.reverts}`}
                      {change.reason && ` · ${change.reason}`}
                    </small>
                  </div>
                  <span className="row">
                    <Button
                      look="quiet"
                      icon="undo"
                      needs="operator"
                      aria-label={`Revert change ${change.id}`}
                      onClick={() => setReverting(change)}
                    >
                      Revert
                    </Button>
                  </span>
                </li>
              ))}
            </ol>
          )
        }
      </Fetched>
      {reverting && (
        <PlanDialog
          title={`Revert change ${reverting.id}`}
          verb="Revert it"
          requestKey={reverting.id}
          rehearse={(client, overrides) =>
            client.revertChange({ id: reverting.id, ...overrides, dryRun: true })
          }
          perform={(client, given) => client.revertChange({ id: reverting.id, ...given, wait: 0 })}
          onClose={() => setReverting(undefined)}
        >
          <div>
            <h3>Targets</h3>
            <Edits before={reverting.after} after={reverting.before} />
          </div>
        </PlanDialog>
      )}
    </Panel>
  );
}

function Edits({ before, after }: Pick<Change, 'before' | 'after'>): ReactNode {
  const [shown, more] = useFirst(Object.entries(after), 8);
  return (
    <>
      {shown.map(([name, { targetState, scope }]) => (
        <p key={name} className="row edit">
          <strong>{name}</strong>
          <Move from={before[name]?.targetState} to={targetState} />
          {targetState === 'Active' && (scope ?? before[name]?.scope) && (
            <span>for {describeScope(scope)}</span>
          )}
        </p>
      ))}
      {more}
    </>
  );
}
