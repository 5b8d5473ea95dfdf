import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkProject } from '../../src/content/check-project.js';
import { DEFAULT_CONTENT_LIMITS } from '../../src/content/limits.js';
import { checkTagName } from '../../src/engine/tags/tag-name.js';
import { tempProject, writeFiles } from '../fixtures/temp-project.js';
import { SCALE, SEED } from './dice.js';

const sound = fc.constantFrom(
  '[/Script/GameFeatures.GameFeaturesSubsystemSettings]',
  '+DisabledPlugins="Winter" ; why',
  '+GameplayTagList=(Tag="A.B",DevComment="a, \\"b\\"; (c)")',
  '-GameplayTagList=(Tag="A.B")',
  '+GameplayTagRedirects=(OldTagName="A",NewTagName="B")',
  '+GameplayTagRedirects=(OldTagName="B",NewTagName="A")',
  '+GameplayTagTableList=/Game/Tags.Tags',
);
const piece = fc.constantFrom(
  ...'( ) [ ] " \\ , ; # // = + - ! . a __proto__ é \t \0 \u2028 \uFEFF'.split(' '),
  ' ',
);
const pieces = fc.array(piece, { maxLength: 3 }).map((each) => each.join(''));
// The longest repeat passes the bound on a line, where a pattern that backtracks would never finish.
const line = fc
  .tuple(sound, fc.nat(60), fc.nat(4), pieces, fc.constantFrom(0, 1, 1, 1, 1, 2, 70_000))
  .map(([text, at, cut, insert, count]) => text.slice(0, at) + insert.repeat(count) + text.slice(at + cut));
const LAST = '+GameplayTagList=(Tag="Last.One")';

it('reads on past any line, warns with its place, and keeps only sound tags', async () => {
  const root = tempProject({});
  const property = fc.asyncProperty(fc.array(line, { maxLength: 20, size: 'max' }), async (lines) => {
    const text = ['[Start]', ...lines, LAST].join('\r\n');
    writeFiles(root, { 'Config/DefaultGameplayTags.ini': text, 'Config/DefaultGame.ini': text });
    const { ok, tags, diagnostics } = await checkProject(root, DEFAULT_CONTENT_LIMITS);

    expect(ok).toBe(true);
    expect(tags.map(({ name }) => name)).toContain('Last.One');
    expect(tags.flatMap(({ name }) => checkTagName(name) ?? [])).toEqual([]);
    for (const { file, line: place = 0, message } of diagnostics) {
      expect(file).toMatch(/\.ini$/);
      expect(lines[place - 2], message).toMatch(/Gameplay|Plugins/);
      expect(message.length).toBeLessThan(1000);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 150 * SCALE });
});
