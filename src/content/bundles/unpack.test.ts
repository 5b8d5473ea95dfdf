import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tempProject } from '../../../test/fixtures/temp-project.js';
import { LINK_ATTRIBUTES, zipOf } from '../../../test/fixtures/zip.js';
import { isInside } from '../files/project-folder.js';
import { BundleError } from './bundle-error.js';
import { layOut } from './layout.js';
import { unpack } from './unpack.js';

const descriptor = { name: 'Pack.uplugin', contents: '{}' };
const limits = { maxBundleBytes: 10_000, maxBundleEntries: 20 };

async function unpacked(zip, signal = new AbortController().signal) {
  const root = tempProject({ 'pack.zip': Array.isArray(zip) ? zipOf(zip) : zip });
  const folder = join(root, 'out');
  await unpack({ feature: 'Pack', zipPath: join(root, 'pack.zip'), folder, limits, signal });
  const files = readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(
    files.map((path) => [path.replaceAll('\\', '/'), readFileSync(join(folder, path), 'utf8')]),
  );
}

describe('a zip', () => {
  const file = (name) => ({ name, contents: '{}' });

  it.each([
    ['at its root', ['Pack.uplugin', 'Content/Été.csv']],
    ['in a top folder', ['v2/', 'v2/Pack.uplugin', 'v2/Content/', 'v2/Content/Été.csv']],
    ['from tar', ['./', './Pack.uplugin', './Content//Été.csv']],
    [
      'from PowerShell',
      ['Pack\\Content\\', 'Pack\\Pack.uplugin', 'Pack\\Content\\Été.csv', 'Pack\\Thumbs.db'],
    ],
    [
      'from the Finder',
      [
        '.DS_Store',
        'Pack/Pack.uplugin',
        'Pack/Icon\r',
        'Pack/Content/Été.csv'.normalize('NFD'),
        '__MACOSX/Pack/._Pack.uplugin',
      ],
    ],
  ])('with the plugin %s gives the same files', async (_, names) => {
    expect(await unpacked(names.map(file))).toEqual({ 'Pack.uplugin': '{}', 'Content/Été.csv': '{}' });
  });

  it.each([
    '../x',
    'a/../../x',
    '..\\x',
    'a\\..\\..\\x',
    '/tmp/x',
    '\\x',
    'C:\\x',
    'c:x',
    '\\\\host\\x',
    '.. /x',
    '../',
    '__MACOSX/../../x',
  ])('is refused for the entry %s', async (name) => {
    await expect(unpacked([descriptor, { name }])).rejects.toThrow("leads outside the bundle's folder");
  });

  it.each([
    ['symbolic link', [{ name: 'Content', contents: '..', attributes: LINK_ATTRIBUTES }]],
    ['same path', [file('a'), file('A')]],
    ['same path', [file('a'), file('a/b')]],
    ['same path', [file('.')]],
    ['control character', [file('a\0b')]],
    ['colon', [file('file:stream')]],
    ['over 512 characters', [file('a'.repeat(513))]],
    ['encrypted', [{ name: 'a', flags: 1 }]],
    ['other than Deflate', [{ name: 'a', method: 12 }]],
    ['--max-bundle-bytes', ['a', 'b'].map((name) => ({ name, contents: Buffer.alloc(5000) }))],
    ['too many bytes', [{ name: 'a', contents: Buffer.alloc(1e6), declaredBytes: 10 }]],
    ['not enough bytes', [{ name: 'a', contents: 'short', declaredBytes: 10 }]],
    ['--max-bundle-entries', Array.from({ length: 20 }, (_, index) => ({ name: `${index}/` }))],
    ['--max-bundle-entries', [file(`${'a/'.repeat(20)}b`)]],
  ])('is refused with "%s"', async (cause, entries) => {
    const error = await unpacked([descriptor, ...entries]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BundleError);
    expect(error.message).toContain(cause);
  });

  it.each([
    [[], 'no descriptor'],
    [['Other.uplugin'], '"Other.uplugin"'],
    [['a/b/Pack.uplugin'], '"a/b/Pack.uplugin"'],
    [['a/Pack.uplugin', 'README'], 'nothing beside it'],
  ])('of %j is told where the descriptor belongs', async (names, cause) => {
    await expect(unpacked(names.map(file))).rejects.toThrow(cause);
  });

  it('is refused if a byte of an entry has changed', async () => {
    const zip = zipOf([descriptor, { name: 'Loot.csv', contents: 'Gold,10', method: 0 }]);
    zip.write('Gold,90', zip.indexOf('Gold,10'));
    await expect(unpacked(zip)).rejects.toThrow('"Loot.csv" is damaged');
  });

  it('is told from a web page', async () => {
    await expect(unpacked('<html>Sign in</html>')).rejects.toThrow('not a sound zip');
  });

  it('is not unpacked once that is called off', async () => {
    await expect(unpacked([descriptor], AbortSignal.abort())).rejects.toThrow('aborted');
  });

  it('never has a file placed outside its folder', () => {
    const parts = fc.constantFrom('a', 'b', '.', '..', '/', '/', '\\', ' ', 'C:');
    const name = fc.array(parts, { maxLength: 7 }).map((chosen) => chosen.join(''));
    const pathsOf = (path) => {
      try {
        const entries = [descriptor.name, path].map((each) => ({ name: each, kind: 'file' }));
        return layOut('Pack', entries, 100).files.map(({ segments }) => join('/bundle', ...segments));
      } catch (error) {
        if (error instanceof BundleError) return [];
        throw error;
      }
    };
    const placed = fc.sample(name, { seed: 3, numRuns: 3000 }).flatMap(pathsOf);
    expect(new Set(placed).size).toBeGreaterThan(50);
    expect(placed.filter((path) => !isInside('/bundle', path))).toEqual([]);
  });
});
