/** Decides where a zip's entries go, from their names alone, before anything is written. */
import { quote } from '../../engine/kernel/findings.js';
import { foldName } from '../../engine/kernel/names.js';
import { BundleError } from './bundle-error.js';
import { isDescriptorOf } from './listing.js';

const LONGEST_PATH = 512;
const ABSOLUTE = /^(?:[\\/]|[a-z]:)/i;
// Windows drops the dots and spaces that end a name, so it reads more than `..` as the parent.
const LEADS_UP = /^\.[. ]+$/;
const UNPORTABLE = /[\p{Cc}:]/u;
const CLUTTER = /^(?:__MACOSX|\.DS_Store|\._.*|Icon\r|Thumbs\.db|desktop\.ini)$/i;

export interface NamedEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder' | 'link';
}

export interface Placed<Entry> {
  readonly entry: Entry;
  /** The path below the plugin's folder. */
  readonly segments: readonly string[];
}

export interface Layout<Entry> {
  readonly files: readonly Placed<Entry>[];
  /** The folders that those files need, each after its parent. */
  readonly folders: readonly string[];
}

export function layOut<Entry extends NamedEntry>(
  feature: string,
  entries: readonly Entry[],
  mostEntries: number,
): Layout<Entry> {
  const found = entries
    .map((entry) => ({ entry, segments: segmentsOf(entry) }))
    .filter(({ entry, segments }) => entry.kind === 'file' && !segments.some((name) => CLUTTER.test(name)));
  const depth = depthOfPlugin(feature, found);
  const files = found.map(({ entry, segments }) => ({ entry, segments: segments.slice(depth) }));
  const folders = new Set<string>();
  for (const { segments } of files) {
    for (let end = 1; end < segments.length; end += 1) folders.add(segments.slice(0, end).join('/'));
    // A zip need not list its folders, so a few long names can ask for very many.
    if (folders.size + files.length > mostEntries) throw tooManyEntries(mostEntries);
  }
  checkNames(files, folders);
  return { files, folders: [...folders] };
}

export function tooManyEntries(limit: number): BundleError {
  return new BundleError(
    'bundle_too_large',
    `The zip holds more than ${limit} files and folders (--max-bundle-entries).`,
  );
}

function segmentsOf({ name, kind }: NamedEntry): string[] {
  if (name.length > LONGEST_PATH) throw badEntry(name, `has a path of over ${LONGEST_PATH} characters`);
  // macOS stores an accent apart from its letter, where the files that name this one will not.
  const segments = name.normalize('NFC').split(/[\\/]/);
  if (ABSOLUTE.test(name) || segments.some((segment) => LEADS_UP.test(segment)))
    throw badEntry(name, "leads outside the bundle's folder");
  if (kind === 'link') throw badEntry(name, 'is a symbolic link, which could lead anywhere');
  return segments.filter((segment) => segment !== '' && segment !== '.');
}

/** 0 for a descriptor at the root, 1 for one in the single top folder. */
function depthOfPlugin(feature: string, files: readonly Placed<NamedEntry>[]): number {
  const tops = new Set(files.map(({ segments }) => segments[0]));
  const isWrapped = tops.size === 1 && files.every(({ segments }) => segments.length > 1);
  const depth = isWrapped ? 1 : 0;
  if (
    files.some(
      ({ segments }) => segments.length === depth + 1 && isDescriptorOf(feature, segments[depth] ?? ''),
    )
  )
    return depth;
  const other = files.find(({ entry }) => /\.uplugin$/i.test(entry.name))?.entry.name;
  throw new BundleError(
    'invalid_bundle',
    `The zip needs ${feature}.uplugin at its root, or in one top folder with nothing beside it. It has ${other === undefined ? 'no descriptor' : quote(other)}.`,
  );
}

/** A bundle has to unpack to the same files on every system. */
function checkNames(files: readonly Placed<NamedEntry>[], folders: ReadonlySet<string>): void {
  const taken = new Set(['', ...Array.from(folders, foldName)]);
  for (const { entry, segments } of files) {
    const path = foldName(segments.join('/'));
    if (UNPORTABLE.test(path)) throw badEntry(entry.name, 'has a colon or a control character in its name');
    if (taken.has(path))
      throw badEntry(entry.name, 'has the same path as another, if letter case is ignored');
    taken.add(path);
  }
}

function badEntry(name: string, fault: string): BundleError {
  return new BundleError(
    'invalid_bundle',
    `The entry ${quote(name)} ${fault}. Make the zip again without it.`,
  );
}
