import { checkVariables } from '../formulas/formula.js';
import { errorOf, isError, quote } from '../kernel/findings.js';
import { parseValue, refuseInvalid } from '../kernel/issues.js';
import type { Kernel } from '../kernel/kernel.js';
import { link, type LinkScope } from '../kernel/linker.js';
import type { TypedEntry } from '../kernel/markers.js';
import { didYouMean } from '../kernel/names.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { formatPath } from '../kernel/schemas.js';
import { TAGS } from '../tags/tag-name.js';
import { bindTasks, taskListSchema, type Tasks } from './targeting-task.js';

export interface LinkedTasks {
  readonly tasks: Tasks;
  /** The features whose definitions or types they name. */
  readonly owners: readonly string[];
}

/** Checks the tasks that a request brings, as those of a preset are checked. */
export function linkInlineTasks({ content, definitions }: Kernel, given: unknown): Result<LinkedTasks> {
  const parsed = parseValue(taskListSchema, given);
  if (!parsed.ok)
    return refuseInvalid(parsed.error.map(({ path, message }) => ({ path: ['tasks', ...path], message })));
  const owners = new Set<string>();
  const scope: LinkScope = {
    resolveName(section, written) {
      const name = definitions.use(section, section === TAGS ? content.redirect(written) : written);
      for (const owner of name.ok ? content.ownersOf(section, name.value) : []) owners.add(owner);
      return name.ok ? name : { ok: false, error: errorOf(name.error.code, name.error.detail) };
    },
    resolveType(kind, name) {
      const found = content.types.find(kind, name);
      const known = (): string[] => content.types.list(kind).map(({ type }) => type.name);
      if (!found)
        return {
          ok: false,
          error: errorOf(
            'invalid_value',
            `${quote(name)} is not a known type of ${kind}.${didYouMean(name, known())}`,
          ),
        };
      if (!definitions.isUsable(found.owner))
        return {
          ok: false,
          error: errorOf('feature_inactive', definitions.refuseInactive(name, found.owner).error.detail),
        };
      if (found.owner !== null) owners.add(found.owner);
      return succeed(found.type);
    },
    readTable: () => ({ ok: false, error: [errorOf('invalid_value', 'A request cannot name a file.')] }),
  };

  const { value, findings } = link(parsed.value, ['tasks'], scope);
  const errors = findings.filter(isError);
  const [first] = errors;
  if (first?.code === 'unknown_reference' || first?.code === 'feature_inactive')
    return refuse(first.code, `${formatPath(first.path)}: ${first.message}`);
  const faults = first ? errors : checkVariables({ tasks: value }, { hasDistance: true });
  return faults.length > 0
    ? refuseInvalid(faults)
    : succeed({ tasks: bindTasks(content, value as TypedEntry[]), owners: [...owners] });
}
