// Fails if the built tree would break a program written against baseline.json. With --renew, rewrites that file.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createProgram } from '../dist/src/cli/program.js';
import { describeCommands } from './commands.js';
import { findBreaks } from './compare.js';
import { describeDocuments } from './documents.js';
import { describeTypes } from './types.js';

const MOST_BREAKS_SHOWN = 40;

const pathOf = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(pathOf(path), 'utf8'));

function describeTree() {
  const entries = Object.entries(readJson('package.json').exports)
    .filter(([, { types }]) => types)
    .map(([entry, { types }]) => [entry.replace('.', 'gameplane'), pathOf(types)]);
  const all = [
    describeDocuments({
      openapi: readJson('openapi/openapi.json'),
      asyncapi: readJson('openapi/asyncapi.json'),
      definitions: readJson('openapi/definitions.schema.json'),
    }),
    describeTypes(Object.fromEntries(entries)),
    describeCommands(createProgram()),
  ];
  const merge = (key) => Object.assign({}, ...all.map((each) => each[key]));
  return { parts: merge('parts'), definitions: merge('definitions') };
}

/** One entry a line, so that a review shows which have changed. */
function format({ parts, definitions }) {
  const lines = (entries) =>
    Object.keys(entries)
      .sort()
      .map((name) => `${JSON.stringify(name)}:${JSON.stringify(entries[name])}`)
      .join(',\n');
  return `{"parts":{\n${lines(parts)}\n},"definitions":{\n${lines(definitions)}\n}}\n`;
}

const tree = describeTree();
const breaks = findBreaks(readJson('compatibility/baseline.json'), tree);
for (const line of breaks.slice(0, MOST_BREAKS_SHOWN)) console.error(line);

if (breaks.length > 0 && !process.argv.includes('--breaking')) {
  console.error(`\nChanges that would break released programs: ${breaks.length}. See docs/compatibility.md.`);
  process.exitCode = 1;
} else if (process.argv.includes('--renew')) {
  writeFileSync(pathOf('compatibility/baseline.json'), format(tree));
}
