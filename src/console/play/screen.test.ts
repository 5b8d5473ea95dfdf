import { expect, test } from 'vitest';
import { screenOf } from './screen.js';

const widget = (name: string, properties: object) => ({ widget: name, properties });

test('scenes and keys are merged by priority', () => {
  const { scene, keys } = screenOf({
    widgets: [widget('Scene', { priority: 1, floor: '#fff' }), widget('Scene', { width: 9, floor: '#000' })],
    inputMappings: [
      { priority: 1, keys: { E: 'Input.New' } },
      { priority: 0, keys: { E: 'Input.Old', F: 'Input.Fire' } },
    ],
  });

  expect(scene).toMatchObject({ width: 9, floor: '#ffffff' });
  expect(Object.fromEntries(keys)).toEqual({ E: 'Input.New', F: 'Input.Fire' });
});

test('a malformed widget is left out', () => {
  const junk = { ability: 3, attribute: null, tag: [], directions: 'north' };
  const widgets = ['Ability', 'Meter', 'Counter', 'Notice', 'Movement', 'Radar'].map((name) =>
    widget(name, junk),
  );

  expect(screenOf({ widgets })).toEqual(screenOf({}));
});
