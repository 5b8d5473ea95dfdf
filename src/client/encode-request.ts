/** A line of the generated table. */
export interface RouteEntry {
  readonly method: string;
  readonly path: string;
  /** If it takes a JSON body: the fields that go in the query all the same. */
  readonly bodyExcept?: readonly string[];
  /** The media type of the file that it answers with. */
  readonly downloads?: string;
}

export interface EncodedRequest {
  /** The path and the query. */
  readonly target: string;
  readonly body?: string;
}

/** Deals one object's fields out to the path, the query and the body. The server refuses those that it does not know. */
export function encodeRequest({ path, bodyExcept }: RouteEntry, input: object): EncodedRequest {
  const fields = new Map<string, unknown>(Object.entries(input));
  const filled = path.replace(/{(\w+)}/g, (_, name: string) => {
    const part = fields.get(name);
    fields.delete(name);
    return encodePart(name, part);
  });
  const query = new URLSearchParams();
  for (const name of bodyExcept ?? Array.from(fields.keys())) {
    for (const value of [fields.get(name) ?? []].flat()) query.append(name, String(value as string));
    fields.delete(name);
  }
  const search = query.toString();
  return {
    target: search ? `${filled}?${search}` : filled,
    ...(bodyExcept && { body: JSON.stringify(Object.fromEntries(fields)) }),
  };
}

function encodePart(name: string, part: unknown): string {
  // `fetch` would resolve these away, and deleting the actor ".." would go to its world.
  if (typeof part !== 'string' || /^\.{0,2}$/.test(part))
    throw new TypeError(`"${name}" goes in the path, so it must be text other than "", "." and "..".`);
  return encodeURIComponent(part);
}
