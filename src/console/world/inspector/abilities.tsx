import type { ReactNode } from 'react';
import type { Reply } from '../../../client/index.js';
import { useClient } from '../../live/session.js';
import { useAction } from '../../live/use-action.js';
import { Button } from '../../ui/button.js';
import { Refusal } from '../../ui/refusal.js';
import { Badge, Empty } from '../../ui/surfaces.js';
import { useFirst } from '../../ui/use-first.js';
import { Author, inWords, Section, type Origin } from './parts.js';
import { useSubjectRead, type Subject } from './subject.js';

type Grant = Reply<'getAbilitySystem'>['abilities'][number];

export function Abilities({ subject, grants }: { subject: Subject; grants: readonly Grant[] }): ReactNode {
  // Each row asks the server for itself.
  const [shown, more] = useFirst(grants, 12);
  if (grants.length === 0) return <Empty title="It has been granted no ability" />;
  return (
    <Section title="Abilities">
      <ul className="grants">
        {shown.map((grant) => (
          <Ability key={grant.handle} subject={subject} grant={grant} />
        ))}
      </ul>
      {more}
    </Section>
  );
}

function Ability({ subject, grant }: { subject: Subject; grant: Grant }): ReactNode {
  const client = useClient();
  const { ability, level, input, active, sources } = grant;
  const address = { world: subject.mirror.id, actor: subject.id, ability };
  const { data: verdict, error: failure } = useSubjectRead(subject, `ability ${ability}`, (api, options) =>
    api.canActivateAbility(address, options),
  );
  const { run, isBusy, error } = useAction();
  const verb = active ? 'Cancel' : 'Activate';
  return (
    <li aria-label={ability}>
      <div className="row">
        <strong className="grows">{ability}</strong>
        {active && <Badge tone="info">Running</Badge>}
        {verdict && !active && (
          <Badge tone={verdict.canActivate ? 'good' : 'warn'}>
            {verdict.canActivate ? 'Ready' : 'Cannot activate'}
          </Badge>
        )}
        <Button
          aria-label={`${verb} ${ability}`}
          needs="server"
          isBusy={isBusy}
          onClick={() =>
            run(() => (active ? client.cancelAbility(address) : client.activateAbility(address)))
          }
        >
          {verb}
        </Button>
      </div>
      <small>
        Level {level}
        {input && `, on ${input}`}. Granted by {inWords(sources.map(giverOf))}.
      </small>
      <ul className="reasons warn">
        {verdict?.reasons.map(({ reason, detail }, index) => (
          <li key={index}>
            <strong>{reason}</strong>: {detail}
          </li>
        ))}
      </ul>
      <Refusal error={error ?? failure} />
    </li>
  );
}

function giverOf(source: Grant['sources'][number]): ReactNode {
  switch (source.kind) {
    case 'class':
      return `the class ${String(source.class)}`;
    case 'effect':
      return `the effect ${String(source.effect)}`;
    case 'action':
      return <Author origin={source as Origin} />;
    case 'command':
      return 'a command';
    default:
      return 'one who has left it until its run ends';
  }
}
