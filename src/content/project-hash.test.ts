import { expect, it } from 'vitest';
import { featureFiles, tempProject } from '../../test/fixtures/temp-project.js';
import { ContentLibrary } from './library.js';
import { DEFAULT_CONTENT_LIMITS } from './limits.js';

const base = {
  'Content/Base.gameplay.yaml': 'tags:\n  - Base\n',
  ...featureFiles('Winter', { data: 'tags: [Snow]', code: 'export default () => {};' }),
};

async function hashOf(changes) {
  const opened = await ContentLibrary.open(tempProject({ ...base, ...changes }), DEFAULT_CONTENT_LIMITS);
  if (!opened.ok) throw new Error(JSON.stringify(opened.error));
  return opened.value.hash();
}

it.each([
  ['is in another folder', {}],
  ['was saved on Windows', { 'Content/Base.gameplay.yaml': '\uFEFFtags:\r\n  - Base\r\n' }],
  ['has logs and art', { 'Saved/Config/Game.ini': '[A]', 'Content/Tree.uasset': 'bytes', 'notes.txt': '' }],
])('is the same for a project that %s', async (_, changes) => {
  expect(await hashOf(changes)).toBe(await hashOf({}));
});

it.each([
  ['base content', { 'Content/Base.gameplay.yaml': 'tags: [Other]' }],
  ['a descriptor', featureFiles('Winter', { descriptor: { VersionName: '2' } })],
  ["a feature's definitions", featureFiles('Winter', { data: 'tags: [Sleet]' })],
  ["a feature's code", featureFiles('Winter', { code: 'export default () => 1;' })],
  ['a setting', { 'Config/DefaultGame.ini': '[A]\nB=1' }],
  ['a tag in C++', { 'Source/Game/Tags.cpp': 'UE_DEFINE_GAMEPLAY_TAG(TAG_Ice, "Ice");' }],
])('differs with %s', async (_, changes) => {
  expect(await hashOf(changes)).not.toBe(await hashOf({}));
});
