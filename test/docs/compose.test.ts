import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProgram } from '../../dist/src/cli/program.js';
import type { Json } from '../support/client.js';
import { ROOT } from './pages.js';

const FOLDER = join(ROOT, 'examples', 'cluster');
const read = (name: string) => readFileSync(join(FOLDER, name), 'utf8');
const { services } = parse(read('compose.yaml'), { merge: true });
const servers = Object.entries<Json>(services).filter(([, { build }]) => build);

test("the Compose file's servers are built here, and set only what serve reads", () => {
  const { options } = createProgram().commands.find((command) => command.name() === 'serve')!;
  const known = ['GAMEPLANE_ADMIN_KEY', ...options.map(({ envVar }) => envVar)];

  expect(servers).toHaveLength(2);
  for (const [name, { build, command, environment }] of servers) {
    expect(existsSync(join(FOLDER, build, 'Dockerfile'))).toBe(true);
    expect(command).toBeUndefined();
    expect(known).toEqual(expect.arrayContaining(Object.keys(environment)));
    expect(environment).toMatchObject({
      GAMEPLANE_DB: expect.stringMatching(/^postgres:.*@postgres\//),
      GAMEPLANE_ADVERTISE: `http://${name}:3000`,
    });
  }
});

test('it has no secret of its own', () => {
  const required = (name: string) => expect.stringMatching(new RegExp(`(^|:)\\$\\{${name}:\\?[^}]+\\}(@|$)`));

  expect(services.postgres.environment.POSTGRES_PASSWORD).toEqual(required('POSTGRES_PASSWORD'));
  for (const [, { environment }] of servers)
    expect(environment).toMatchObject({
      GAMEPLANE_DB: required('POSTGRES_PASSWORD'),
      GAMEPLANE_ADMIN_KEY: required('GAMEPLANE_ADMIN_KEY'),
    });
});

test('its proxy is given each variable that it reads, and each server', () => {
  const { environment, volumes } = services.proxy;
  const variables = Array.from(read(volumes[0].split(':')[0]).matchAll(/\$\{(\w+)\}/g), ([, name]) => name);

  expect(new Set(variables)).toEqual(new Set(Object.keys(environment)));
  expect(Object.values(environment)).toEqual(expect.arrayContaining(servers.map(([name]) => `${name}:3000`)));
});
