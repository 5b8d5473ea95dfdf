import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file runs from dist/src/server/platform.
const PACKAGE_ROOT = fileURLToPath(new URL('../../../../', import.meta.url));

export const SAMPLE_PROJECT = join(PACKAGE_ROOT, 'examples', 'arena');
export const STARTER_PROJECT = join(PACKAGE_ROOT, 'examples', 'starter');
export const CONSOLE_FOLDER = join(PACKAGE_ROOT, 'dist', 'console');

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as { version: string })
    .version;
}
