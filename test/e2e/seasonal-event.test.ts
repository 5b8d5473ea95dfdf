// The whole job: Winter for 500 simulated game servers at a Berlin time, canaries first.
import { setTimeout as sleep } from 'node:timers/promises';
import { Temporal } from 'temporal-polyfill';
import { expect, it, onTestFinished } from 'vitest';
import { expectToBecome, inRing, send, trailOf } from '../support/fleet.js';
import { startServer, until } from '../support/server.js';

/** A game server that speaks plain HTTP, and carries on with what it has while the control plane is away. */
class GameServer {
  state = 'Registered';
  wasEverActive = false;
  bootId = 1;
  isRunning = true;
  /** What it does on being told Active, before it gets there. */
  onActivating = async () => undefined;

  constructor(id, ring) {
    [this.id, this.ring] = [id, ring];
  }

  async run(server) {
    while (this.isRunning) await this.#follow(server).catch(() => sleep(500));
  }

  async #follow(server) {
    const path = `/v1/agents/${this.id}`;
    const report = {
      labels: { ring: this.ring },
      bootId: String(this.bootId),
      ttlSeconds: 600,
      features: { Winter: { state: this.state } },
    };
    const { desired, version } = (await server.put(path, report)).body;
    const isStuck = this.state === 'ErrorActivating' && desired.Winter === 'Active';
    if (desired.Winter === this.state || isStuck)
      return server.get(`${path}/desired?version=${version}&wait=60`);
    this.wasEverActive ||= desired.Winter === 'Active';
    this.state = (desired.Winter === 'Active' && (await this.onActivating(server))) || desired.Winter;
  }
}

async function startFleet(server) {
  const fleet = Array.from(
    { length: 500 },
    (_, index) => new GameServer(`eu-${index}`, index < 10 ? 'canary' : 'main'),
  );
  onTestFinished(() => fleet.forEach((each) => (each.isRunning = false)));
  for (const each of fleet) void each.run(server);
  await expectToBecome(server, '/v1/features/Winter/rollout', { converged: 500 });
  return { fleet, canaries: fleet.slice(0, 10), rest: fleet.slice(10) };
}

function rollOut(server, soakSeconds, fields) {
  return send(server, 'POST', '/v1/rollouts', {
    id: 'winter',
    feature: 'Winter',
    at: Temporal.Now.zonedDateTimeISO('Europe/Berlin')
      .add({ seconds: 2 })
      .toString({ timeZoneName: 'never' }),
    timeZone: 'Europe/Berlin',
    waves: [{ scope: inRing('canary'), soakSeconds }, {}],
    onFailure: 'Revert',
    ...fields,
  });
}

const PATH = '/v1/rollouts/winter';

it('lands on slow, failing and silent servers, through a kill in the middle of each wave', async () => {
  const server = await startServer();
  const { canaries, rest } = await startFleet(server);
  const goAhead = {};
  const slowly = (name) => {
    const gate = new Promise((resolve) => (goAhead[name] = resolve));
    return () => gate;
  };
  canaries[0].onActivating = slowly('canary');
  const slowMain = slowly('main');
  for (const each of rest.slice(0, 50)) each.onActivating = slowMain;
  for (const each of rest.slice(50, 52)) each.onActivating = async () => 'ErrorActivating';
  rest[52].onActivating = async () => {
    rest[52].isRunning = false;
    await server.put(`/v1/agents/${rest[52].id}`, { ttlSeconds: 0.2 });
  };

  expect(await rollOut(server, 0.5, { maxFailures: 3 })).toMatchObject({ status: 'Pending' });
  await expectToBecome(server, '/v1/features/Winter/rollout', {
    converged: 499,
    agents: [{ id: 'eu-0', desired: 'Active' }],
  });
  await server.restart();
  expect(await server.read(PATH)).toMatchObject({
    status: 'Running',
    wave: 0,
    failures: 0,
    waitingFor: 'its agents to confirm',
  });
  expect(rest.filter(({ wasEverActive }) => wasEverActive)).toEqual([]);

  goAhead.canary();
  await expectToBecome(server, PATH, { wave: 1, failures: 3 });
  await server.restart();
  goAhead.main();
  await expectToBecome(server, PATH, { status: 'Done', failures: 3 });

  expect(await server.read('/v1/features/Winter/rollout')).toMatchObject({
    total: 500,
    converged: 497,
    failed: 2,
    stale: 1,
    agents: [{ id: 'eu-60' }, { id: 'eu-61' }, { id: 'eu-62', status: 'stale' }],
  });
  expect(await trailOf(server, 'Winter')).toEqual(['rollout:winter Active', 'rollout:winter Active']);
}, 120_000);

it('is taken back by itself when a canary crashes while the control plane is down', async () => {
  const server = await startServer();
  const { fleet, canaries, rest } = await startFleet(server);
  await rollOut(server, 600);
  await expectToBecome(server, PATH, { waitingFor: expect.stringContaining('soak') });

  await server.kill();
  Object.assign(canaries[3], { bootId: 2, state: 'Registered' });
  await server.start();

  await expectToBecome(server, PATH, {
    status: 'Reverted',
    wave: 0,
    failedAgents: [{ agent: 'eu-3', error: { code: 'agent_restarted' } }],
  });
  await until(() => fleet.every(({ state }) => state === 'Registered'));
  expect(rest.filter(({ wasEverActive }) => wasEverActive)).toEqual([]);
}, 120_000);
