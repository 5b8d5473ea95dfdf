import { useMemo, useSyncExternalStore } from 'react';

/** Where the console is. It lives after the `#`, so that every other path is the API's. */
export interface Place {
  /** The page, then whatever the page makes of the rest: `['features', 'Winter']`. */
  readonly path: readonly string[];
  readonly query: URLSearchParams;
}

/** An empty or missing value is left out of the address. */
export type Query = Readonly<Record<string, string | undefined>>;

export function hrefOf(path: readonly string[], query: Query = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const search = new URLSearchParams(given).toString();
  return `#/${path.map(encodeURIComponent).join('/')}${search && `?${search}`}`;
}

export function parsePlace(hash: string): Place {
  const [, path = '', search] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { path: path.split('/').filter(Boolean).map(decode), query: new URLSearchParams(search) };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function listen(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export function usePlace(): Place {
  const hash = useSyncExternalStore(listen, () => location.hash);
  return useMemo(() => parsePlace(hash), [hash]);
}

/** Goes to another path, and keeps the query. */
export function goTo(path: readonly string[]): void {
  location.hash = hrefOf(path, Object.fromEntries(parsePlace(location.hash).query));
}

/** Edits the query, and adds nothing to the browser's history. */
export function setQuery(changes: Query): void {
  const { path, query } = parsePlace(location.hash);
  history.replaceState(null, '', hrefOf(path, { ...Object.fromEntries(query), ...changes }));
  // At once, or a text field that shows the query would lose its caret.
  dispatchEvent(new HashChangeEvent('hashchange'));
}
