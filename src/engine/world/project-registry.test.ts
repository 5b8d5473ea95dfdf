import { expect, it } from 'vitest';
import { collectAdditions, type ProjectRegistry } from './project-registry.js';

const hook = () => undefined;

it.each<[string, (registry: ProjectRegistry) => unknown, RegExp]>([
  ['an action with no name', (registry) => registry.addAction({} as never), /name: This field is required/],
  [
    'a misspelt hook',
    (registry) => registry.addAction({ name: 'A', onActivatng: hook } as never),
    /Did you mean "onActivating"/,
  ],
  [
    'a hook that is no function',
    (registry) => registry.addAction({ name: 'A', onLoading: 1 as never }),
    /onLoading: Expected a function/,
  ],
  [
    'a schema that is not Zod',
    (registry) => registry.addAction({ name: 'A', schema: {} as never }),
    /Zod schema/,
  ],
  ['one name twice', ({ addAction }) => ['A', 'a'].map((name) => addAction({ name })), /added twice/],
  [
    'an observer that is no function',
    (registry) => registry.addObserver({} as never),
    /addObserver: Expected a function/,
  ],
  ['an unknown section', (registry) => registry.reference('tag'), /Did you mean "tags"/],
  ['a second policy hook', (registry) => [hook, hook].map(registry.setPolicyHook), /already set/],
])('refuses %s', async (_name, setUp, message) => {
  await expect(collectAdditions(null, setUp)).rejects.toThrow(message);
});

it("keeps the policy hook for the project's own code", async () => {
  const setUp = (registry: ProjectRegistry) => registry.setPolicyHook(hook);
  expect((await collectAdditions(null, setUp)).policyHook).toBe(hook);
  await expect(collectAdditions('Winter', setUp)).rejects.toThrow(/Only the project/);
});

it('takes nothing once the function has finished', async () => {
  let kept: ProjectRegistry | undefined;
  const additions = await collectAdditions(null, (registry) => (kept = registry));
  kept!.addObserver(hook);
  expect(additions.observers).toEqual([]);
});
