import type { Command } from 'commander';
import type { Reply } from '../client/index.js';
import { clientCommand, show, withApi, type ClientFlags } from './remote/client-command.js';
import { examples, formatFields, formatTable, rounded, type Row } from './text.js';

type Actor = Reply<'getActor'>;
type AbilitySystem = NonNullable<Actor['abilitySystem']>;

export function actorCommand(): Command {
  return clientCommand('actor', "show an actor's components, init states, attributes, effects and abilities")
    .argument('<world>', "the world's id")
    .argument('<id>', "the actor's id")
    .addHelpText('after', examples('actor match-1 hero-1', 'actor match-1 hero-1 --json'))
    .action((world: string, actor: string, flags: ClientFlags) =>
      withApi(flags, async (api) => show(flags, await api.getActor({ world, actor }), formatActor)),
    );
}

function formatActor(actor: Actor): string {
  const { location, abilitySystem: system } = actor;
  const fields = formatFields({
    Actor: actor.id,
    Class: actor.class,
    Location: [location.x, location.y, location.z].map(rounded).join(', '),
    Team: actor.team?.toString(),
    Controller: actor.controller,
    'Player state': actor.playerState,
    'Placed by': actor.placedBy && describeSource(actor.placedBy),
    Tags: [...actor.tags, ...Object.keys(system?.tags ?? {})].join(', '),
    Cues: system?.cues.join(', '),
  });
  const components = section(
    ['COMPONENT', 'CLASS', 'ADDED BY'],
    actor.components.map((each) => [
      each.name,
      each.class,
      each.sources.map(describeSource).join(', ') || 'its class',
    ]),
  );
  const initStates = section(
    ['INIT FEATURE', 'STATE', 'WAITING FOR'],
    Object.entries(actor.initStates).map(([name, { state, waitingFor }]) => [
      name,
      state ?? '-',
      waitingFor.join(' ') || '-',
    ]),
  );
  return [fields, components, initStates, ...(system ? systemSections(system) : [])]
    .filter(Boolean)
    .join('\n\n');
}

function systemSections({ attributes, effects, abilities }: AbilitySystem): string[] {
  return [
    section(
      ['ATTRIBUTE', 'BASE', 'CURRENT'],
      Object.entries(attributes).map(([name, { base, current }]) => [name, rounded(base), rounded(current)]),
    ),
    section(
      ['EFFECT', 'HANDLE', 'STACKS', 'REMAINING', 'SOURCE'],
      effects.map(({ effect, inhibited, handle, stacks, remaining, source }) => [
        inhibited ? `${effect} (inhibited)` : effect,
        handle,
        `${stacks}`,
        describeSeconds(remaining),
        source ?? '-',
      ]),
    ),
    section(
      ['ABILITY', 'LEVEL', 'INPUT', 'COOLDOWN', 'GIVEN BY'],
      abilities.map(({ ability, active, level, input, cooldownRemaining, sources }) => [
        active ? `${ability} (active)` : ability,
        `${level}`,
        input ?? '-',
        cooldownRemaining === 0 ? '-' : describeSeconds(cooldownRemaining),
        sources.map(describeSource).join(', '),
      ]),
    ),
  ];
}

function section(heading: Row, rows: readonly Row[]): string {
  return rows.length === 0 ? '' : formatTable([heading, ...rows]);
}

/** The most telling name that a source has. */
function describeSource(source: Readonly<Record<string, unknown>>): string {
  for (const field of ['feature', 'experience', 'effect', 'class'])
    if (typeof source[field] === 'string') return `${field} ${source[field]}`;
  return [source.request, source.kind].find((name) => typeof name === 'string') ?? 'a command';
}

function describeSeconds(seconds: number | null): string {
  return seconds === null ? 'no end' : `${rounded(seconds)} s`;
}
