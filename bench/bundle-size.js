import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { atMost, labelled } from './support/measure.js';

const ROOT = fileURLToPath(new URL('../', import.meta.url));
const CLIENT = 'dist/src/client/index.js';
const PREDICTION = 'dist/src/client/world/prediction/index.js';

export async function run(scope) {
  // Vite's module runner, in an earlier benchmark, leaves this at development, which adds Socket.IO's debugging.
  const { NODE_ENV = 'production' } = process.env;
  process.env.NODE_ENV = 'production';
  scope.defer(() => (process.env.NODE_ENV = NODE_ENV));
  const [plain, predicting] = [
    await gzippedKilobytes([CLIENT]),
    await gzippedKilobytes([CLIENT, PREDICTION]),
  ];
  return {
    title: 'the SDK for a browser, with every export kept, minified by Vite and gzipped',
    rows: { client: `${plain.toFixed(1)} KB`, 'with prediction': `${predicting.toFixed(1)} KB` },
    checks: [
      labelled('client', atMost(plain, 30, ' KB')),
      labelled('with prediction', atMost(predicting, 120, ' KB')),
    ],
  };
}

/** Each chunk is gzipped alone, as it would be served. */
async function gzippedKilobytes(input) {
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    root: ROOT,
    build: { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } },
  });
  return output.reduce((bytes, { code }) => bytes + gzipSync(code).length, 0) / 1000;
}
