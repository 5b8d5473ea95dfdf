import { expect, test } from 'vitest';
import { openLibrary, register } from '../../../test/fixtures/open-library.js';
import { featureFiles, tempProject } from '../../../test/fixtures/temp-project.js';
import { checkProject } from '../../content/check-project.js';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';

const waitsFor = (other: string, feature?: string) => ({
  initState: { feature, requires: { 'InitState.Spawned': { features: { [other]: 'InitState.Spawned' } } } },
});
const giving = (actorClass: string) => ({
  actions: [{ type: 'AddComponents', components: [{ actorClass, componentClass: 'PawnComponent' }] }],
});

test.for<[string, object, string]>([
  [
    'a class that extends itself',
    { actorClasses: { A: { extends: 'B' }, B: { extends: 'A' } } },
    'A > B > A',
  ],
  ['a built-in name', { componentClasses: { pawncomponent: {} } }, 'built-in'],
  [
    'a built-in component that does not fit',
    { actorClasses: { A: { components: ['PawnComponent'] } } },
    'must be a Pawn',
  ],
  ['a request that does not fit', giving('HUD'), 'must be a Pawn'],
  ['a request for the root class', giving('Actor'), 'Name a subclass'],
])('%s is an error', async ([, data, message]) => {
  const library = await openLibrary(featureFiles('Mod', { data: JSON.stringify(data) }));
  expect(await register(library, 'Mod')).toContain(message);
});

test.for<[string, object, boolean]>([
  ['two components that wait for each other are', { A: waitsFor('B'), B: waitsFor('A') }, true],
  ['a wait for an outside feature is not', { A: waitsFor('B'), B: waitsFor('Outside') }, false],
  [
    'a component that does not implement its feature is not',
    { A: { initState: {} }, B: waitsFor('C', 'A'), C: waitsFor('A') },
    false,
  ],
])('%s reported as a circular wait', async ([, componentClasses, isReported]) => {
  const actorClasses = { Hero: { components: Object.keys(componentClasses) } };
  const root = tempProject({ 'Content/Base.gameplay.json': { componentClasses, actorClasses } });
  expect(JSON.stringify(await checkProject(root, DEFAULT_CONTENT_LIMITS)).includes('circular_wait')).toBe(
    isReported,
  );
});
