import { expect, onTestFinished, test } from 'vitest';
import { createApi, startAgent, type AgentOptions } from '../../src/client/index.js';
import { proxyFor } from '../support/sdk.js';
import { sharedServer, until } from '../support/server.js';

const server = sharedServer({ key: 'secret' });

function join({ url }: { url: string }, options: Partial<AgentOptions> & { id: string }, key = 'secret') {
  const steps: string[] = [];
  const contacts: boolean[] = [];
  const agent = startAgent(createApi({ url, key }), {
    transition: ({ step, feature }) => steps.push(`${step} ${feature}`),
    onContact: (error) => contacts.push(!error),
    ...options,
  });
  onTestFinished(() => agent.stop());
  return { agent, steps, contacts };
}

const stored = async (id: string) => (await server.get(`/v1/agents/${id}`)).body;
const reports = (id: string, feature: string, state: string) =>
  until(
    async () => (await stored(id)).features?.[feature]?.state === state,
    `${id} to report ${feature} ${state}`,
  );

test('an agent follows, holds, and lowers what is killed, on a bad network', async () => {
  const proxy = await proxyFor(server, { seed: 4, jitterMs: 5, cutChance: 0.05 });
  const { agent, steps } = join(proxy, { id: 'holder', labels: { region: 'eu' }, bootId: 'first' });
  await agent.ready;
  await reports('holder', 'Winter', 'Registered');

  await server.post('/v1/features/Winter/activate');
  await reports('holder', 'Winter', 'Active');
  expect(steps.indexOf('activate Weather')).toBeLessThan(steps.indexOf('activate Winter'));
  expect(await stored('holder')).toMatchObject({ labels: { region: 'eu' }, bootId: 'first' });

  agent.hold('Winter');
  steps.length = 0;
  await server.post('/v1/features/Winter/deactivate');
  for (const name of ['Winter', 'Weather'])
    expect(await server.read(`/v1/features/${name}/rollout?wait=20`)).toMatchObject({ held: 1 });
  expect(steps).toEqual([]);

  await server.put('/v1/features/Winter/kill-switch', { reason: 'It crashes' });
  await reports('holder', 'Weather', 'Loaded');
  expect(steps).toEqual(['deactivate Winter', 'deactivate Weather']);
});

test('an agent keeps its states while cut off, and registers again once dropped', async () => {
  let isReachable = false;
  const proxy = await proxyFor(server, { target: () => (isReachable ? server.url : '') });
  const { agent, steps, contacts } = join(proxy, { id: 'loner', labels: { ring: 'canary' }, ttlSeconds: 1 });
  await until(() => contacts.length === 1);
  isReachable = true;
  await agent.ready;
  await until(() => Object.values(agent.features).every(({ state }) => !state.endsWith('ing')));
  await reports('loner', 'ArenaCore', 'Active');
  const before = await stored('loner');
  steps.length = 0;

  isReachable = false;
  proxy.cutAll();
  await until(async () => (await stored('loner')).stale);
  await server.delete('/v1/agents/loner');
  await server.post('/v1/features/Cosmetics/activate');
  expect(steps).toEqual([]);
  isReachable = true;

  await reports('loner', 'Cosmetics', 'Active');
  expect(await stored('loner')).toMatchObject({
    labels: before.labels,
    bootId: before.bootId,
    features: { ArenaCore: { state: 'Active' } },
  });
  expect(contacts).toEqual([false, true, false, true]);
});

test('an idle agent keeps alive, and leaves the fleet when it stops', async () => {
  const { agent } = join(server, { id: 'idler', ttlSeconds: 3 });
  await reports('idler', 'ArenaCore', 'Active');
  const started = Date.now();

  await until(async () => Date.parse((await stored('idler')).lastSeenAt) > started + 1500);
  await agent.stop();

  expect(await stored('idler')).toMatchObject({ code: 'not_found' });
});

test('an agent that stops with a report on its way is not left behind', async () => {
  const proxy = await proxyFor(server, { delayMs: 100 });
  const { agent } = join(proxy, { id: 'hasty' });
  await until(async () => (await stored('hasty')).id);

  await agent.stop();

  expect(await stored('hasty')).toMatchObject({ code: 'not_found' });
});

test('an agent that the server refuses says so, and does nothing', async () => {
  const { agent, steps } = join(server, { id: 'stranger' }, 'wrong');

  await expect(agent.ready).rejects.toMatchObject({ code: 'unauthenticated' });
  expect(steps).toEqual([]);
});
