import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { featureFiles, tempProject } from '../../test/fixtures/temp-project.js';

const BUILT = new URL('../../dist/src/', import.meta.url).href;

function validate(directory: string, json: boolean) {
  const script = `
    import { runValidate } from '${BUILT}cli/validate.js';
    import { DEFAULT_CONTENT_LIMITS as limits } from '${BUILT}content/limits.js';
    process.exitCode = await runValidate(${JSON.stringify(directory)}, { json: ${json}, limits });`;
  return spawnSync(process.execPath, [join(tempProject({ 'run.mjs': script }), 'run.mjs')], {
    encoding: 'utf8',
  });
}

it('loads dependencies first, prints each feature, and exits 0 with only warnings', () => {
  const root = tempProject({
    ...featureFiles('Arena', {
      needs: ['Zone'],
      data: 'actions: [{ type: Open }]',
      descriptor: { BuiltInAutoLoad: false },
    }),
    ...featureFiles('Zone', { code: 'export default ({ addAction }) => addAction({ name: "Open" });' }),
  });
  const { status, stdout } = validate(root, false);
  expect(stdout).toMatch(/^Arena +ok +Registered +Zone\nZone +ok +Active +-$/m);
  expect(stdout).toMatch(/Arena\.uplugin:\d+: warning: BuiltInAutoLoad: /);
  expect(stdout).toMatch(/2 features, 0 tags, 0 errors, 1 warning\n$/);
  expect(status).toBe(0);
});

it('reports every broken feature as JSON alone, whatever the code prints, and exits 1', () => {
  const root = tempProject({
    ...featureFiles('Chatty', { code: 'console.log("hello"); export default () => {};' }),
    ...featureFiles('Dependant', { needs: ['Off'], data: 'tags: 1' }),
    ...featureFiles('Off', { data: 'actions: [{ type: Nothing }]', descriptor: { EnabledByDefault: false } }),
  });
  const { status, stdout, stderr } = validate(root, true);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    features: [{ ok: true }, { ok: false }, { ok: false }],
    diagnostics: [
      { feature: 'Dependant', code: 'dependency_failed' },
      { feature: 'Dependant', code: 'invalid_value' },
      { feature: 'Off', code: 'unknown_type', line: 1, path: 'actions[0].type' },
    ],
  });
  expect([status, stderr]).toEqual([1, 'hello\n']);
});

it('exits 1 for a folder that does not exist', () => {
  const { status, stdout } = validate(join(tempProject({}), 'Nowhere'), false);
  expect([status, stdout]).toEqual([1, expect.stringContaining('Nowhere: error: There is no such folder.')]);
});
