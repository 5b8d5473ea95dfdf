import { expect, test } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { sharedServer } from '../support/server.js';

const server = sharedServer({ key: 'root-secret' });

test('the console and its files need no key, and come under a strict policy', async () => {
  const page = await fetch(server.url);
  const policy = page.headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|:/);
  expect(page.headers.get('cache-control')).toBe('no-cache');

  const assets = Array.from(
    (await page.text()).matchAll(/(?:src|href)="(.*?assets.*?)"/g),
    ([, path]) => path,
  );
  expect(assets.length).toBeGreaterThan(2);
  for (const asset of assets) {
    const { status, headers } = await fetch(new URL(asset, server.url));
    expect([status, headers.get('cache-control')]).toEqual([200, expect.stringContaining('immutable')]);
  }
});

test('any other path is a problem, and never the page', async () => {
  for (const path of ['/v1/nonesuch', '/features', '/assets/nonesuch.js'])
    expectProblem(await server.get(path), 'not_found', path);
  for (const path of ['/assets/', '/assets/%00', '/assets/..%2F..%2F..%2Fpackage.json'])
    expect((await server.get(path)).body.code).toMatch(/^(not_found|invalid_request)$/);
});

test('a caller can ask for its own name and role', async () => {
  const { key } = (await server.post('/v1/keys', { name: 'wall', role: 'viewer' })).body;
  expect(await server.as(key).read('/v1/caller')).toEqual({ name: 'wall', role: 'viewer', isOpen: false });
  expectProblem(await server.as('wrong').get('/v1/caller'), 'unauthenticated');
});
