// Each kind of break is made on purpose, to show that `npm run check:compatibility` would catch it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { expect, test } from 'vitest';
import { describeCommands } from '../../compatibility/commands.js';
import { findBreaks } from '../../compatibility/compare.js';
import { describeDocuments } from '../../compatibility/documents.js';
import { describeTypes } from '../../compatibility/types.js';
import { tempProject } from '../fixtures/temp-project.js';
import type { Json } from '../support/client.js';

const read = (name: string): Json =>
  JSON.parse(readFileSync(new URL(`../../openapi/${name}.json`, import.meta.url), 'utf8'));

function describeEdited(edit: (documents: Json) => unknown) {
  const [openapi, asyncapi, definitions] = ['openapi', 'asyncapi', 'definitions.schema'].map(read);
  edit({ ...openapi.components.schemas, paths: openapi.paths, asyncapi, definitions });
  return describeDocuments({ openapi, asyncapi, definitions });
}

const released = describeEdited(() => {});
const actionsOf = ({ definitions }: Json): Json[] => definitions.definitions.actions.allOf;

test.each<[string, (documents: Json) => unknown]>([
  ['GET /v1/backup request is gone', ({ paths }) => delete paths['/v1/backup']],
  ['operation id no longer has "getBackup"', ({ paths }) => (paths['/v1/backup'].get.operationId = 'backUp')],
  ['.state is gone', ({ Feature }) => delete Feature.properties.state],
  ['.name may now be null', ({ Feature }) => (Feature.properties.name.type = ['string', 'null'])],
  ['.name may now be missing', ({ Feature }) => (Feature.required = [])],
  ['.state no longer has', ({ FeatureState }) => FeatureState.enum.pop()],
  ['.body.reason is now required', ({ ChangeRequest }) => (ChangeRequest.required = ['reason'])],
  [
    '.body.reason now has the maxLength 9',
    ({ ChangeRequest }) => (ChangeRequest.properties.reason.maxLength = 9),
  ],
  [
    '.query.wait no longer defaults to 10',
    ({ paths }) => (paths['/v1/changes'].post.parameters[0].schema.default = 1),
  ],
  ['message unsubscribe is gone', ({ asyncapi }) => delete asyncapi.operations.unsubscribe],
  [
    'message subscribe.after is gone',
    ({ asyncapi }) => delete asyncapi.components.schemas.Subscription.properties.after,
  ],
  [
    'event actor.spawned',
    ({ asyncapi }) => (asyncapi.components.schemas['actor.spawned'].properties.data.properties = {}),
  ],
  ['definition files.effects is gone', ({ definitions }) => delete definitions.properties.effects],
  ['<AddComponents> is gone', (documents) => actionsOf(documents).shift()],
  [
    '<AddComponents>.components is gone',
    (documents) => delete actionsOf(documents)[0].then.properties.components,
  ],
])('a document breaks with: %s', (expected, edit) => {
  expect(findBreaks(released, describeEdited(edit))).toContainEqual(expect.stringContaining(expected));
});

test('additions to the documents pass', () => {
  const grown = describeEdited((documents) => {
    const { paths, Feature, FeatureState, ChangeRequest, definitions } = documents;
    paths['/v1/more'] = paths['/v1/backup'];
    Feature.properties.age = ChangeRequest.properties.age = definitions.properties.ages = { type: 'number' };
    Feature.required.push('age');
    FeatureState.enum.push('Asleep');
    ChangeRequest.properties.reason.maxLength += 1;
    actionsOf(documents).unshift({ if: { properties: { type: { const: 'AddCats' } } } });
  });

  expect(findBreaks(released, grown)).toEqual([]);
});

const TYPES = `
  export interface Reply { name: string; code: 'a' | 'b'; parent?: Reply }
  export interface CallOptions { url: string; wait?: number; onDone?(reply: Reply, ms: number): void }
  export declare class Link { #private; private secret; close(): void }
  export declare function call(options: CallOptions): Promise<Reply[]>;`;

const TYPE_BREAKS = [
  ['export declare function', 'declare function', 'call is gone'],
  ['name: string;', '', 'call().0[].name is gone'],
  ['name: string', 'name: string | null', 'Reply.name may now be null'],
  [" | 'b'", '', 'Reply.code no longer has "b"'],
  ['wait?', 'wait', 'call(arguments).0.wait is now required'],
  ['url: string', 'url: number', 'CallOptions.url no longer has string'],
  [', ms: number', '', 'CallOptions.onDone(arguments).1 is gone'],
  ['close()', 'close(why: string)', 'Link.close(arguments).0 is now required'],
  ['Promise<Reply[]>', 'Reply[]', 'call() may now be array'],
] as const;

const TYPE_ADDITIONS = [
  ['name: string;', 'name: string; age: number;'],
  ["'b'", "'b' | 'c'"],
  ['url: string', 'url?: string | string[]; retry?: boolean'],
  ['ms: number', 'ms: number, tries: number'],
  ['private secret;', 'open(): void;'],
  ['close()', 'close(why?: string)'],
] as const;

test('exported types break when something is taken or demanded, and not when it is added', () => {
  const texts = [TYPES, ...[...TYPE_BREAKS, ...TYPE_ADDITIONS].map(([from, to]) => TYPES.replace(from, to))];
  const folder = tempProject(
    Object.fromEntries(texts.map((text, index) => [`${index}.d.ts`, `${text} export {};`])),
  );
  // One run of the compiler reads them all.
  const { parts, definitions } = describeTypes(
    Object.fromEntries(texts.map((_, index) => [index, join(folder, `${index}.d.ts`)])),
  );
  const [before, ...edited] = texts.map((_, index) => {
    const own = Object.entries(parts).filter(([name]) => name.startsWith(`${index} `));
    return {
      definitions,
      parts: Object.fromEntries(own.map(([name, part]) => [name.replace(/^\d+ /, ''), part])),
    };
  });

  expect(new Set(texts).size).toBe(texts.length);
  expect(edited.map((after) => findBreaks(before, after))).toEqual([
    ...TYPE_BREAKS.map(([, , expected]) => expect.arrayContaining([expect.stringContaining(expected)])),
    ...TYPE_ADDITIONS.map(() => []),
  ]);
});

test('a command, flag or variable that goes is a break, and one that comes is not', () => {
  const program = (...children: Command[]) =>
    describeCommands(children.reduce((parent, child) => parent.addCommand(child), new Command('game')));
  const serve = () => new Command('serve').addOption(new Option('--db <file>').env('DB'));
  const before = program(serve());

  expect(findBreaks(before, program())).toEqual(['game serve is gone']);
  expect(findBreaks(before, program(new Command('serve').argument('<file>')))).toEqual([
    'game serve.--db is gone',
    'game serve.DB is gone',
    'game serve.argument 1 is now required',
  ]);
  expect(findBreaks(before, program(serve().option('--watch'), new Command('init')))).toEqual([]);
});
