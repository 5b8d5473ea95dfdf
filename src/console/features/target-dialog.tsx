import { useState, type ReactNode } from 'react';
import type { Feature, Input } from '../../client/index.js';
import { PlanDialog } from '../targets/plan-dialog.js';
import { ScopeFields } from '../targets/scope-fields.js';
import { describeScope, draftOf, EVERYONE, readScope, type ScopeDraft } from '../targets/scope.js';
import type { Target } from '../targets/states.js';
import { Button } from '../ui/button.js';

// Long enough to show a quick failure here. The ladder shows the rest.
const WAIT_SECONDS = 2;

interface TargetDialogProps {
  readonly feature: Feature;
  readonly target: Target;
  readonly onClose: () => void;
}

export function TargetDialog({ feature, target, onClose }: TargetDialogProps): ReactNode {
  const { name, scope } = feature;
  // Until it is edited the stored scope is sent as it is, since a request with none would clear it.
  const [draft, setDraft] = useState<ScopeDraft>();
  const request = (): Pick<Input<'setTargetState'>, 'name' | 'targetState' | 'scope'> => ({
    name,
    targetState: target,
    scope: target !== 'Active' ? undefined : draft ? readScope(draft) : scope,
  });
  return (
    <PlanDialog
      title={`Set ${name} to ${target}`}
      verb="Apply"
      requestKey={JSON.stringify(draft)}
      rehearse={(client, { cascade }) => client.setTargetState({ ...request(), cascade, dryRun: true })}
      perform={async (client, { cascade, reason }) =>
        client.setTargetState({ ...request(), cascade, reason, wait: WAIT_SECONDS })
      }
      onClose={onClose}
    >
      {target === 'Active' && scope?.anyOf && !draft ? (
        <p className="row spread">
          For {describeScope(scope)}
          <Button onClick={() => setDraft(EVERYONE)}>Replace the scope</Button>
        </p>
      ) : (
        target === 'Active' && (
          <div className="fields">
            <ScopeFields value={draft ?? draftOf(scope)} onChange={setDraft} />
          </div>
        )
      )}
    </PlanDialog>
  );
}
