// Finds what would break a program written against one interface if it met another.
//
// An interface is `{ parts, definitions }`. A part is a JSON Schema and a direction: `sent` if programs write
// it, and `received` if they read it. A `$ref` is a key of `definitions`. A function is
// `{ type: 'function', calls: [{ takes, gives }] }`, and what it takes goes in the other direction.

const OTHER = { sent: 'received', received: 'sent' };
const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const MOST_BREAKS_IN_A_SCHEMA = 5;
const ANYTHING = Object.freeze({});

const show = (value) => JSON.stringify(value);
const under = (step, breaks) => breaks.map((each) => step + each);
const nameOf = (choice) => ('const' in choice ? show(choice.const) : (choice.type ?? 'anything'));
const tagsOf = ({ properties = {} }) => Object.entries(properties).filter(([, each]) => 'const' in each);

/** One line for each break. Additions give none. */
export function findBreaks(before, after) {
  const comparison = new Comparison(before.definitions, after.definitions);
  return Object.entries(before.parts).flatMap(([name, { direction, schema }]) =>
    after.parts[name]
      ? under(name, comparison.of(schema, after.parts[name].schema, direction))
      : `${name} is gone`,
  );
}

class Comparison {
  #known = { sent: new Map(), received: new Map() };

  constructor(oldDefinitions, newDefinitions) {
    this.oldDefinitions = oldDefinitions;
    this.newDefinitions = newDefinitions;
  }

  of(before = ANYTHING, after = ANYTHING, direction) {
    const known = this.#known[direction];
    if (!known.has(before)) known.set(before, new Map());
    const results = known.get(before);
    if (!results.has(after)) {
      // A schema that contains itself is taken to fit while it is being compared.
      results.set(after, []);
      results.set(after, this.#unions(before, after, direction).slice(0, MOST_BREAKS_IN_A_SCHEMA));
    }
    return results.get(after);
  }

  #unions(before, after, direction) {
    const [olds, news] = [choicesOf(before, this.oldDefinitions), choicesOf(after, this.newDefinitions)];
    const breaks = olds.flatMap((old) => {
      const tries = news.filter((each) => mayStandFor(each, old, direction));
      if (tries.length === 0) return isMissed(old, direction) ? [` no longer has ${describe(old)}`] : [];
      const results = tries.map((each) => this.#choice(old, each, direction));
      return results.reduce((best, each) => (each.length < best.length ? each : best));
    });
    if (direction === 'sent') {
      const isMoved = 'default' in before && show(before.default) !== show(after.default);
      return isMoved ? [...breaks, ` no longer defaults to ${show(before.default)}`] : breaks;
    }
    // A new name or shape is an addition. A new kind of value, such as null, is not.
    const strangers = news.filter((each) => !olds.some((old) => isKindOf(each, old)));
    return [...breaks, ...strangers.map((each) => ` may now be ${nameOf(each)}`)];
  }

  #choice(old, now, direction) {
    if (direction === 'received' && !old.type) return [];
    const inner = (key, step) =>
      typeof old[key] === 'object' || (typeof now[key] === 'object' && old[key] !== false)
        ? under(step, this.of(old[key] || undefined, now[key] || undefined, direction))
        : [];
    return [
      ...(direction === 'sent' ? [...tightenings(old, now), ...this.#conditions(old, now)] : []),
      ...this.#fields(old, now, direction),
      ...this.#calls(old, now, direction),
      ...inner('items', '[]'),
      ...inner('additionalProperties', '.*'),
      ...inner('propertyNames', ' key'),
    ];
  }

  #fields(old, now, direction) {
    if (direction === 'sent' && !now.type && !now.properties) return [];
    const breaks = Object.entries(old.properties ?? {}).flatMap(([name, schema]) =>
      Object.hasOwn(now.properties ?? {}, name)
        ? under(`.${name}`, this.of(schema, now.properties[name], direction))
        : `.${name} is gone`,
    );
    const [was, is] = [old.required ?? [], now.required ?? []];
    const moved =
      direction === 'sent'
        ? is.filter((name) => !was.includes(name)).map((name) => `.${name} is now required`)
        : was
            .filter((name) => !is.includes(name) && now.properties?.[name])
            .map((name) => `.${name} may now be missing`);
    return [...breaks, ...moved];
  }

  #calls(old, now, direction) {
    return (old.calls ?? []).flatMap(
      ({ takes, gives }) =>
        (now.calls ?? [])
          .map((call) => [
            ...under('(arguments)', this.of(takes, call.takes, OTHER[direction])),
            ...under('()', this.of(gives, call.gives, direction)),
          ])
          .reduce((best, each) => (!best || each.length < best.length ? each : best), undefined) ??
        ' cannot be called',
    );
  }

  /** The definitions' schema gives each `type` of action or step its fields by an `if` and a `then`. */
  #conditions(old, now) {
    return (old.allOf ?? []).flatMap((rule) => {
      const counterpart = now.allOf?.find((each) => show(each.if) === show(rule.if));
      const name = `<${tagsOf(rule.if ?? {})
        .map(([, tag]) => tag.const)
        .join()}>`;
      if (!counterpart) return `${name} is gone`;
      return under(name, this.of(rule.then ?? rule, counterpart.then ?? counterpart, 'sent'));
    });
  }
}

/** A schema as a flat list of what it may be, each with one type or one value. */
function choicesOf(schema, definitions) {
  const { $ref, anyOf, oneOf, enum: values, type, allOf } = schema;
  if ($ref) return choicesOf(definitions[$ref], definitions);
  if (allOf?.length === 1 && allOf[0].$ref) return choicesOf(allOf[0], definitions);
  if (anyOf ?? oneOf) return (anyOf ?? oneOf).flatMap((each) => choicesOf(each, definitions));
  if (values ?? 'const' in schema)
    return (values ?? [schema.const]).map((value) => ({
      const: value,
      type: value === null ? 'null' : typeof value,
    }));
  return Array.isArray(type) ? type.map((each) => ({ ...schema, type: each })) : [schema];
}

function isKindOf(choice, wider) {
  const isWhole = choice.type === 'integer' || Number.isInteger(choice.const);
  return !wider.type || choice.type === wider.type || (isWhole && ['integer', 'number'].includes(wider.type));
}

function mayStandFor(now, old, direction) {
  if (direction === 'sent' ? !isKindOf(old, now) : !isKindOf(now, old) && !isKindOf(old, now)) return false;
  if ('const' in now) return 'const' in old ? now.const === old.const : direction === 'received';
  const tags = new Map(tagsOf(now));
  return tagsOf(old).every(([name, tag]) => !tags.has(name) || tags.get(name).const === tag.const);
}

/** A reply that is never null any more harms nobody, but programs wait for names and shapes. */
function isMissed(choice, direction) {
  return direction === 'sent' || choice.type === 'object' || typeof choice.const === 'string';
}

function describe(choice) {
  return [nameOf(choice), ...tagsOf(choice).map(([name, tag]) => `${name}=${show(tag.const)}`)].join(' ');
}

function tightenings(old, now) {
  const isFixed = 'const' in old;
  const tighter = [
    ...LOWER_BOUNDS.filter((key) => now[key] > (old[key] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((key) => now[key] < (old[key] ?? Infinity)),
    ...['pattern', 'format', 'multipleOf'].filter((key) => key in now && now[key] !== old[key]),
  ];
  const isClosed = now.additionalProperties === false && old.additionalProperties !== false;
  return [
    ...(isFixed ? [] : tighter.map((key) => ` now has the ${key} ${show(now[key])}`)),
    ...(isClosed ? [' now refuses other fields'] : []),
  ];
}
