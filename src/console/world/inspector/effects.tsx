import { useState, type FormEvent, type ReactNode } from 'react';
import type { Reply } from '../../../client/index.js';
import { useClient } from '../../live/session.js';
import { useAction } from '../../live/use-action.js';
import { Button } from '../../ui/button.js';
import { Picker } from '../../ui/fields.js';
import { Refusal } from '../../ui/refusal.js';
import { Badge } from '../../ui/surfaces.js';
import { useFirst } from '../../ui/use-first.js';
import { useDefinitions } from '../use-definitions.js';
import { ActorLink, Section } from './parts.js';
import type { Subject } from './subject.js';

type System = Reply<'getAbilitySystem'>;

/** A system's lasting effects and its tags. */
export function Effects({ subject, system }: { subject: Subject; system: System }): ReactNode {
  const [effects, more] = useFirst(system.effects, 30);
  const tags = Object.entries(system.tags);
  return (
    <>
      <Section title="Effects">
        <ul>
          {effects.map((effect) => (
            <Effect key={effect.handle} subject={subject} effect={effect} />
          ))}
        </ul>
        {more}
        <ApplyForm {...subject} />
      </Section>
      <Section title="Tags">
        <div className="row">
          {tags.length === 0 && <small>None.</small>}
          {tags.map(([tag, amount]) => (
            <Badge key={tag} tone="neutral">
              {amount > 1 ? `${tag} × ${amount}` : tag}
            </Badge>
          ))}
        </div>
      </Section>
    </>
  );
}

function Effect({
  subject,
  effect: active,
}: {
  subject: Subject;
  effect: System['effects'][number];
}): ReactNode {
  const client = useClient();
  const { run, isBusy, error } = useAction();
  const { handle, effect, stacks, remaining, inhibited, source, tags } = active;
  const world = subject.mirror.id;
  return (
    <li>
      <div className="row">
        <strong className="grows">{stacks > 1 ? `${effect} × ${stacks}` : effect}</strong>
        {inhibited && <Badge tone="warn">Inhibited</Badge>}
        <small className="number">{remaining === null ? 'No end' : `${remaining.toFixed(1)} s left`}</small>
        <Button
          look="quiet"
          icon="close"
          aria-label={`Remove ${effect}`}
          needs="server"
          isBusy={isBusy}
          onClick={() => run(() => client.removeEffect({ world, actor: subject.id, handle }))}
        />
      </div>
      <small>
        {source && (
          <>
            From <ActorLink world={world} id={source} />.{' '}
          </>
        )}
        {tags.length > 0 && `Grants ${tags.join(', ')}.`}
      </small>
      <Refusal error={error} />
    </li>
  );
}

function ApplyForm({ mirror, id }: Subject): ReactNode {
  const client = useClient();
  const definitions = useDefinitions(mirror.id);
  const [chosen, setChosen] = useState<string>();
  const { run, isBusy, error } = useAction();
  const names = definitions.data?.effects ?? [];
  const effect = names.find((name) => name === chosen) ?? names[0];
  if (effect === undefined) return <Refusal error={definitions.error} />;

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    run(() => client.applyEffect({ world: mirror.id, actor: id, effect }));
  };
  return (
    <>
      <form className="row inline-form" onSubmit={submit}>
        <Picker label="Effect" options={names} value={effect} onChange={setChosen} />
        <Button type="submit" needs="server" isBusy={isBusy}>
          Apply
        </Button>
      </form>
      <Refusal error={error} />
    </>
  );
}
