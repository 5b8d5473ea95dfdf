import type { ReactNode } from 'react';
import type { Reply } from '../../../client/index.js';
import { Badge } from '../../ui/surfaces.js';
import { coordinatesOf, figureOf } from '../numbers.js';
import { ActorLink, Author, inWords, Section } from './parts.js';

type Actor = Reply<'getActor'>;

const LONGEST_VALUE = 300;

/** What an actor is, what it waits for, and who gave it each component. */
export function Makeup({ world, actor }: { world: string; actor: Actor }): ReactNode {
  const initStates = Object.entries(actor.initStates);
  return (
    <>
      <Facts world={world} actor={actor} />
      {initStates.length > 0 && (
        <Section title="Init states">
          <ul>
            {initStates.map(([feature, { state, waitingFor, implementer }]) => (
              <li key={feature}>
                <div className="row spread">
                  <strong>{feature}</strong>
                  <Badge tone={waitingFor.length > 0 ? 'warn' : implementer === null ? 'neutral' : 'good'}>
                    {state?.replace(/^InitState\./, '') ?? 'No state yet'}
                  </Badge>
                </div>
                {implementer === null && <small>It is moved on from outside the world.</small>}
                <ul className="reasons warn">
                  {waitingFor.map((reason) => (
                    <li key={reason}>{reason}</li>
                  ))}
                </ul>
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="Components">
        {actor.components.length === 0 && <small>None.</small>}
        <ul>
          {actor.components.map(({ name, class: kind, sources, properties }) => (
            <li key={name}>
              <div className="row spread">
                <strong>{name === kind ? name : `${name} (${kind})`}</strong>
                <small>
                  {sources.length === 0 ? (
                    `Built into ${actor.class}`
                  ) : (
                    <>
                      Added by{' '}
                      {inWords(sources.map((origin) => <Author key={origin.request} origin={origin} />))}
                    </>
                  )}
                </small>
              </div>
              {Object.entries(properties).map(([key, value]) => (
                <p key={key} className="mono muted">
                  {key}: {shorten(JSON.stringify(value))}
                </p>
              ))}
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

function shorten(text: string): string {
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function Facts({ world, actor }: { world: string; actor: Actor }): ReactNode {
  const { location, rotation, velocity, blocked, playerState, controller, lifespan, placedBy } = actor;
  const avatar = actor.abilitySystem?.avatar;
  const link = (id: string | null | undefined): ReactNode => id && <ActorLink world={world} id={id} />;
  const isMoving = velocity.x !== 0 || velocity.y !== 0 || velocity.z !== 0;
  const facts: Record<string, ReactNode> = {
    Class: actor.class,
    Location: `${coordinatesOf(location)} · facing ${Math.round(rotation.yaw)}°`,
    Velocity: isMoving && `${coordinatesOf(velocity)}${blocked ? ' · blocked' : ''}`,
    Team: actor.team?.toString(),
    'Player state': link(playerState),
    Controller: link(controller),
    Avatar: avatar !== actor.id && link(avatar),
    Facts: Object.keys(actor.facts)
      .filter((name) => actor.facts[name])
      .join(', '),
    Tags: actor.tags.join(', '),
    Lifespan: lifespan !== null && `${figureOf(lifespan)} s left`,
    'Placed by': placedBy && <Author origin={placedBy} />,
  };
  return (
    <dl className="facts inspected number">
      {Object.entries(facts).flatMap(([name, value]) =>
        value ? [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>] : [],
      )}
    </dl>
  );
}
