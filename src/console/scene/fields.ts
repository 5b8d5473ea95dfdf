/** A project's `properties` are free-form, so each field is checked as it is read. */
export type Fields = Readonly<Record<string, unknown>>;

export function fieldsIn(value: unknown): Fields | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;
}

export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function numberIn(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** A canvas throws on a negative radius. */
export function lengthIn(value: unknown): number | undefined {
  const length = numberIn(value);
  return length !== undefined && length > 0 ? length : undefined;
}

/** As `#rrggbb`. Only hex is taken, so a project's text cannot become any other CSS. */
export function colourIn(value: unknown): string | undefined {
  if (typeof value !== 'string' || !/^#([\da-f]{3}){1,2}$/i.test(value)) return undefined;
  return value.length === 4 ? value.replace(/\w/g, '$&$&') : value;
}

/** A number, or the name of the attribute that holds it. */
export type Amount = number | string;

export function amountIn(value: unknown): Amount | undefined {
  return numberIn(value) ?? textIn(value);
}

export function listIn(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
