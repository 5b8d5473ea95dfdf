// Writes the documents in this folder, and the SDK's table of routes, from the built schemas. With --check, fails if one has drifted.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { definitionsJsonSchema } from '../dist/src/content/definitions-schema.js';
import { asyncApiDocument } from '../dist/src/protocol/documents/asyncapi.js';
import { openApiDocument } from '../dist/src/protocol/documents/openapi.js';
import { routeTableSource } from '../dist/src/protocol/documents/route-table.js';
import { packageVersion } from '../dist/src/server/platform/installation.js';

const json = (document) => `${JSON.stringify(document, null, 2)}\n`;

const files = {
  'openapi/openapi.json': json(openApiDocument(packageVersion())),
  'openapi/asyncapi.json': json(asyncApiDocument(packageVersion())),
  'openapi/definitions.schema.json': json(definitionsJsonSchema()),
  'src/client/route-table.ts': routeTableSource(),
};

for (const [path, text] of Object.entries(files)) {
  const file = new URL(`../${path}`, import.meta.url);
  if (existsSync(file) && readFileSync(file, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} does not match the schemas. Run: npm run openapi`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, text);
  }
}
