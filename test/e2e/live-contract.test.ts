import { expect, it } from 'vitest';
import { CONTROL_EVENTS } from '../../src/protocol/control-events.js';
import { exampleOf, successStatus } from '../../src/protocol/route.js';
import {
  expectToBecome,
  confirm,
  inSeconds,
  LIVE_EVENTS,
  LIVE_ROUTES,
  report,
  send,
} from '../support/fleet.js';
import { sharedServer } from '../support/server.js';

const server = sharedServer();

it('takes the example of each live route, and answers in exactly the shape that it promises', async () => {
  for (const route of LIVE_ROUTES) {
    // The example of an id of a change is one that a new server does not have.
    const path = route.path
      .replace('/changes/{id}', '/changes/1')
      .replace(/{(\w+)}/g, (_, part) => exampleOf(route.params.shape[part]));
    const reply = await server.request(route.method, path, route.body && exampleOf(route.body));
    expect(reply.status, `${path} answered ${reply.text}`).toBe(successStatus(route));
    expect(route.reply?.parse(reply.body)).toEqual(reply.body);
  }
});

it('sends every type of live event, each in exactly the shape that it promises', async () => {
  const run = async (kind, id, body, status) => {
    await send(server, 'POST', `/v1/${kind}`, { id, ...body });
    await expectToBecome(server, `/v1/${kind}/${id}`, { status });
  };
  const targets = { Shop: 'Active' };
  await run('schedules', 'missed', { targets, at: inSeconds(-9), durationSeconds: 1 }, 'Missed');
  await run(
    'schedules',
    'ended',
    { targets, at: inSeconds(3), durationSeconds: 2, preloadSeconds: 9 },
    'Done',
  );
  await server.put('/v1/features/Shop/kill-switch', { reason: 'x' });
  await run('schedules', 'failed', { targets, at: inSeconds(0) }, 'Failed');

  await report(server, 'a', { bootId: '1', ttlSeconds: 0.01 });
  await expectToBecome(server, '/v1/agents/a', { stale: true });
  await report(server, 'a', {
    bootId: '2',
    ttlSeconds: 600,
    features: { Autumn: { state: 'ErrorLoading' } },
  });
  await run('rollouts', 'halted', { feature: 'Autumn', waves: [{}] }, 'Halted');
  await run('rollouts', 'reverted', { feature: 'Autumn', waves: [{}], onFailure: 'Revert' }, 'Reverted');
  await confirm(server, 'a', 'Autumn');
  await run('rollouts', 'done', { feature: 'Autumn', waves: [{}] }, 'Done');

  const events = await server.events();
  expect(LIVE_EVENTS.filter((type) => !events.some((event) => event.type === type))).toEqual([]);
  for (const { type, data } of events) expect(CONTROL_EVENTS[type].parse(data)).toEqual(data);
});
