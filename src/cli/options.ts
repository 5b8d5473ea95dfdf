import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_CONTENT_LIMITS } from '../content/limits.js';
import { flagOf, LIMITS, type LimitName } from '../server/platform/limits.js';

const PREFIX = 'GAMEPLANE_';
// Node's timers and the socket library's buffers both stop at 32 bits.
const LARGEST_LIMIT = 2 ** 31 - 1;
const LONGEST_SECONDS = 86_400;

/** A flag that can also be given as `GAMEPLANE_` and its name. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(PREFIX + option.name().toUpperCase().replaceAll('-', '_'));
}

/** A compose file leaves a variable empty when it has no value for it. */
export function dropEmptySettings(env: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(env))
    if (name.startsWith(PREFIX) && value === '') delete env[name];
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

export function limitOption(limit: LimitName): Option {
  const { byDefault, meaning } = LIMITS[limit];
  return setting(`${flagOf(limit)} <n>`, meaning)
    .default(byDefault)
    .argParser(wholeNumber(1, ceilingOf(limit)))
    .helpGroup('Limits:');
}

function ceilingOf(limit: LimitName): number {
  // The API's schemas and the stored records have this bound too.
  if (limit === 'maxCoordinate') return LIMITS.maxCoordinate.byDefault;
  return limit.endsWith('Seconds') ? LONGEST_SECONDS : LARGEST_LIMIT;
}

/** For a command that reads a project with no server. */
export function withContentLimits(command: Command): Command {
  for (const limit of Object.keys(DEFAULT_CONTENT_LIMITS)) command.addOption(limitOption(limit as LimitName));
  return command;
}

export function readOrigin(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError('Expected an origin such as https://tools.example.com.');
}

export function addOrigins(text: string, earlier: readonly string[] = []): string[] {
  const origins = text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean)
    .map(readOrigin);
  return [...earlier, ...origins];
}

/** One of a list, in any letter case. */
export function oneOf<Value extends string>(values: readonly Value[]): (text: string) => Value {
  return (text) => {
    const value = values.find((each) => each.toLowerCase() === text.toLowerCase());
    if (value) return value;
    throw new InvalidArgumentError(`Expected one of ${values.join(', ')}.`);
  };
}

/** A list that is separated by commas, repeated, or both. */
export function addNames(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  return [...earlier, ...names.filter(Boolean)];
}
