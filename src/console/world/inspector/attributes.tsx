import { useState, type ReactNode } from 'react';
import type { MirroredSystem, Reply } from '../../../client/index.js';
import { Fetched } from '../../ui/fetched.js';
import { Icon } from '../../ui/icon.js';
import { figureOf } from '../numbers.js';
import { ActorLink, Section } from './parts.js';
import { useSubjectRead, type Subject } from './subject.js';

type Explanation = Reply<'getAttribute'>;
type Modifier = Explanation['modifiers'][number];

/** In the order in which a channel applies them. */
const SIGNS: Readonly<Record<Modifier['op'], string>> = {
  AddBase: '+',
  MultiplyAdditive: '×',
  DivideAdditive: '÷',
  MultiplyCompound: '×',
  AddFinal: '+',
  Override: '=',
};

interface AttributesProps {
  readonly subject: Subject;
  readonly attributes: MirroredSystem['attributes'];
}

export function Attributes({ subject, attributes }: AttributesProps): ReactNode {
  const [opened, setOpened] = useState<string>();
  return (
    <Section title="Attributes">
      {Object.keys(attributes).length === 0 && <small>None.</small>}
      <ul className="attributes">
        {Object.entries(attributes).map(([name, { base, current }]) => (
          <li key={name}>
            <button
              type="button"
              aria-expanded={name === opened}
              onClick={() => setOpened(name === opened ? undefined : name)}
            >
              <Icon name="chevron" />
              <span>{name}</span>
              {base !== current && <small className="number">base {figureOf(base)}</small>}
              <strong className="number">{figureOf(current)}</strong>
            </button>
            {name === opened && <Why subject={subject} attribute={name} />}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Why({ subject, attribute }: { subject: Subject; attribute: string }): ReactNode {
  const world = subject.mirror.id;
  const live = useSubjectRead(subject, `attribute ${attribute}`, (client, options) =>
    client.getAttribute({ world, actor: subject.id, attribute }, options),
  );
  const rank = ({ channel, op }: Modifier): number => channel * 10 + Object.keys(SIGNS).indexOf(op);
  return (
    <Fetched live={live}>
      {({ set, base, current, modifiers, unclamped, clamp }) => (
        <dl className="sum" aria-label={`Why ${attribute} has its value`}>
          <dt>Base, in the set {set}</dt>
          <dd>{figureOf(base)}</dd>
          {modifiers
            .toSorted((a, b) => rank(a) - rank(b))
            .map((modifier, index) => (
              <Term key={index} world={world} modifier={modifier} />
            ))}
          {clamp.applied && (
            <>
              <dt>Before its bounds</dt>
              <dd>{unclamped === null ? 'not finite' : figureOf(unclamped)}</dd>
            </>
          )}
          <dt>
            <strong>Now</strong> <small>{describeBounds(clamp)}</small>
          </dt>
          <dd>
            <strong>{figureOf(current)}</strong>
          </dd>
        </dl>
      )}
    </Fetched>
  );
}

function Term({ world, modifier }: { world: string; modifier: Modifier }): ReactNode {
  const { effect, source, op, channel, stacks, value, inhibited } = modifier;
  const term = SIGNS[op] === '+' && value < 0 ? `− ${figureOf(-value)}` : `${SIGNS[op]} ${figureOf(value)}`;
  const notes = [
    op,
    stacks > 1 && `${stacks} stacks`,
    channel > 0 && `channel ${channel}`,
    inhibited && 'inhibited',
  ];
  return (
    <>
      <dt>
        {effect}
        {source && (
          <>
            {' from '}
            <ActorLink world={world} id={source} />
          </>
        )}{' '}
        <small>{notes.filter(Boolean).join(', ')}</small>
      </dt>
      <dd>{inhibited ? <s>{term}</s> : term}</dd>
    </>
  );
}

function describeBounds({ min, max, minAttribute, maxAttribute, applied }: Explanation['clamp']): string {
  const bound = (words: string, value: number | null, attribute: string | null): string | false =>
    value !== null && `${words} ${figureOf(value)}${attribute ? ` (${attribute})` : ''}`;
  if (applied === 'min') return bound('held at its minimum,', min, minAttribute) || '';
  if (applied === 'max') return bound('held at its maximum,', max, maxAttribute) || '';
  return [bound('at least', min, minAttribute), bound('at most', max, maxAttribute)]
    .filter(Boolean)
    .join(', ');
}
