import { expect, it } from 'vitest';
import { findTagMacros } from './cpp-tags.js';

it('reads each form of the macro, over several lines too', () => {
  const source = String.raw`UE_DEFINE_GAMEPLAY_TAG(A, "Plain");
UE_DEFINE_GAMEPLAY_TAG_STATIC(B, TEXT("Wrapped"))
UE_DEFINE_GAMEPLAY_TAG_COMMENT(C, /* why */
  "Split", "a \"b\", (c); " "http://d");
UE_DEFINE_GAMEPLAY_TAG(D, SOME_CONSTANT);`;
  expect(findTagMacros(source)).toEqual([
    { line: 1, name: 'Plain', comment: '' },
    { line: 2, name: 'Wrapped', comment: '' },
    { line: 3, name: 'Split', comment: 'a "b", (c); http://d' },
    { line: 5, name: undefined, comment: '' },
  ]);
});

it('passes over what the compiler would not expand', () => {
  const macro = (name: string) => `UE_DEFINE_GAMEPLAY_TAG(X, "${name}");`;
  const source = [
    `// ${macro('Line')}`,
    `/*\n${macro('Block')} */`,
    `#define MINE \\\n ${macro('Define')}`,
    `auto Text = R"(\n${macro('Raw')})";`,
    `#if 0\n#if A\n#endif\n${macro('Off')}\n#else`,
    `char Quote = '"'; ${macro('Kept')}\n#endif`,
  ].join('\n');
  expect(findTagMacros(source).map(({ name }) => name)).toEqual(['Kept']);
});

it('gets past the huge lines of generated sources', () => {
  const source = `#define DATA ${'x'.repeat(12e6)}\nUE_DEFINE_GAMEPLAY_TAG(A, "After");`;
  expect(findTagMacros(source)).toEqual([{ line: 2, name: 'After', comment: '' }]);
});
