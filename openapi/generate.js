// Writes the documents in this folder from the built schemas. With --check, fails if one has drifted.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { definitionsJsonSchema } from '../dist/src/content/definitions-schema.js';
import { asyncApiDocument } from '../dist/src/protocol/documents/asyncapi.js';
import { openApiDocument } from '../dist/src/protocol/documents/openapi.js';
import { packageVersion } from '../dist/src/server/platform/installation.js';

const documents = {
  'openapi.json': openApiDocument(packageVersion()),
  'asyncapi.json': asyncApiDocument(packageVersion()),
  'definitions.schema.json': definitionsJsonSchema(),
};

for (const [name, document] of Object.entries(documents)) {
  const file = new URL(name, import.meta.url);
  const text = `${JSON.stringify(document, null, 2)}\n`;
  if (!process.argv.includes('--check')) {
    writeFileSync(file, text);
  } else if (!existsSync(file) || readFileSync(file, 'utf8') !== text) {
    console.error(`openapi/${name} does not match the schemas. Run: npm run openapi`);
    process.exitCode = 1;
  }
}
