import { expect, test } from 'vitest';
import { tempProject, type Files } from '../../test/fixtures/temp-project.js';
import { attributeTableFormat } from '../engine/attributes/attribute-table.js';
import { curveTableFormat } from '../engine/curves/curve-tables.js';
import type { TableFormat } from '../engine/kernel/table.js';
import { checkProject } from './check-project.js';
import { formatDiagnostic } from './diagnostics.js';
import { parseCsvTable, parseJsonTable } from './formats/table.js';
import { DEFAULT_CONTENT_LIMITS } from './limits.js';

function read(format: TableFormat, text: string) {
  const grid = text.startsWith('[')
    ? parseJsonTable(text, format, DEFAULT_CONTENT_LIMITS)
    : parseCsvTable(text, format);
  return grid.ok ? format.read({ file: 'Table', ...grid.value }, () => undefined) : grid.error;
}

async function validate(lines: string[], files: Files = {}) {
  const root = tempProject({ 'Content/Game.gameplay.yaml': lines.join('\n'), ...files });
  const { diagnostics } = await checkProject(root, DEFAULT_CONTENT_LIMITS);
  return diagnostics.map((each) => `${each.severity} ${formatDiagnostic(each).replace('Content/', '')}`);
}

const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test.for<[string, object]>([
  ['---,1,2.5,10\nFire.Damage,5,,7\nShort,1', { 'Fire.Damage': { 1: 5, 10: 7 }, Short: { 1: 1 } }],
  ['Name;0,5;2\nUp;1,5;3', { Up: { 0.5: 1.5, 2: 3 } }],
  ['[{ "Name": "A", "1": 5 }, { "Name": "B", "0.5": 1, "3": 2 }]', { A: { 1: 5 }, B: { 0.5: 1, 3: 2 } }],
  ['[{ "Name": "Only", "1": 5 }]', { Only: { 1: 5 } }],
])('the curve table %j is read', ([text, curves]) => {
  expect(read(curveTableFormat, text)).toEqual(curves);
});

test('an attribute table gives bounds only where they hold its base value', () => {
  const text =
    '---,BaseValue,MinValue,MaxValue,bCanStack\nSet.Health,50,0,80,False\nMana,30,0,1,False\nRage,0,0,0,False';
  expect(read(attributeTableFormat, text)).toEqual([
    { row: 'Set.Health', initial: 50, min: 0, max: 80 },
    { row: 'Mana', initial: 30 },
    { row: 'Rage', initial: 0 },
  ]);
});

test('a wrong cell is reported at its own file and line', async () => {
  const found = await validate(['curveTables: { Levels: { file: ./Levels.csv } }'], {
    'Content/Levels.csv': '---,1\nUp,1\nDown,ten',
  });
  expect(found).toEqual(matching(/^error Levels\.csv:3: .*"ten" is not a number/));
});

test.each([
  ['rows that are not objects', '[\n1,\n"two"\n]'],
  ['repeated keys', '[\n{ "Name": "Up", "1": 1, "1": 2 },\n{ "Name": "Down", "1": 1, "1": 2 }\n]'],
])('a JSON table reports all its %s', async (_, text) => {
  const found = await validate(['curveTables: { Levels: { file: ./Levels.json } }'], {
    'Content/Levels.json': text,
  });
  expect(found).toEqual(matching(/^error Levels\.json:2: /, /^error Levels\.json:3: /));
});

test('wrong references are reported with file, line and near miss', async () => {
  const found = await validate([
    'attributeSets: { Vitals: { attributes: { Health: {} } } }',
    'effects:',
    '  Hit: { modifiers: [{ attribute: Helth, magnitude: 1 }] }',
    '  Mend: { modifiers: [{ attribute: Health, magnitude: { formula: target.Healt } }] }',
    'abilities:',
    '  Cast: { steps: [{ type: ApplyEffect, effect: Mendd }] }',
    '  Wait: { steps: [{ type: WaitDelai }] }',
  ]);
  expect(found).toEqual(
    matching(
      /yaml:3: .*mean "Health"/,
      /yaml:4: .*mean "Health"/,
      /yaml:6: .*mean "Mend"/,
      /yaml:7: .*mean "WaitDelay"/,
    ),
  );
});

test('what loads but cannot be meant draws a warning', async () => {
  const found = await validate([
    'attributeSets: { Vitals: { attributes: { Mana: {} } } }',
    'effects:',
    '  Cost: { modifiers: [{ attribute: Mana, magnitude: -1 }] }',
    '  Font: { duration: 1, modifiers: [{ attribute: Mana, magnitude: 5 }] }',
    'abilities:',
    '  Free: { cost: Cost }',
    '  Old: { instancing: NonInstanced }',
  ]);
  expect(found).toEqual(
    matching(/^warning .*:4: .*only its base/, /^warning .*:6: .*No Commit/, /^warning .*:7: .*deprecated/),
  );
});
