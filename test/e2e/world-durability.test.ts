import { describe, expect, it } from 'vitest';
import { query } from '../support/database.js';
import { expectProblem } from '../support/expectations.js';
import { ON_POSTGRES } from '../support/postgres.js';
import { plugin, Probe } from '../support/probe.js';
import { sharedServer, until, type Json } from '../support/server.js';
import { createWorld, gameFiles, giving, spawns, TestWorld } from '../support/worlds.js';

const keyed = (key) => ({ 'idempotency-key': key });
const hero = { class: 'Hero' };

describe('what a world has acknowledged', () => {
  const server = sharedServer({ files: gameFiles() });

  it.each([true, false])('is done once for twins with one key, when durable is %s', async (durable) => {
    const key = (name) => keyed(`${name} ${durable}`);
    const twins = async (send): Promise<Json> => {
      const [first, ...others] = await Promise.all([send(), send(), send()]);
      for (const { status, text } of [...others, await send()])
        expect([status, text]).toEqual([first.status, first.text]);
      return first;
    };
    const made = await twins(() => server.post('/v1/worlds', { durable }, key('make')));
    const world = new TestWorld(server, made.body.id);
    await twins(() => world.post('/actors', hero, key('spawn')));
    const commands = [{ type: 'spawnActor', ...hero }];
    const { body } = await twins(() => world.batch(commands, key('batch')));
    const message = { world: world.id, commands, idempotencyKey: `batch ${durable}` };
    expect(await (await server.connect()).ask('commands', message)).toEqual({ ok: true, ...body });
    expect((await world.read()).actorCount).toBe(2);
    expectProblem(await world.post('/actors', { class: 'Pawn' }, key('spawn')), 'idempotency_conflict');
    expect((await twins(() => world.delete(key('delete')))).status).toBe(204);
  });

  it('keeps the order in which a socket sent it, with keys or without', async () => {
    const [world, socket] = [await createWorld(server, 'order'), await server.connect()];
    const sent: Json[] = spawns(20);
    await Promise.all(
      sent.map((command, index) =>
        socket.ask('commands', {
          world: world.id,
          commands: [command],
          ...(index % 3 === 0 && { idempotencyKey: command.id }),
        }),
      ),
    );
    const events = await world.events({ types: 'actor.spawned' });
    expect(events.map(({ data }) => data.actor)).toEqual(sent.map(({ id }) => id));
  });

  it('takes keys that a database cannot store as they are', async () => {
    const [world, socket] = [await createWorld(server, 'odd-keys'), await server.connect()];
    const commands = [{ type: 'spawnActor', class: 'Hero' }];
    const ask = (idempotencyKey) => socket.ask('commands', { world: world.id, commands, idempotencyKey });
    const keys = ['a\ud800', 'a\ud801', 'a\0', "b');--"];
    expect(await Promise.all([...keys, ...keys].map(ask))).toMatchObject(Array(8).fill({ ok: true }));
    expect((await world.read()).actorCount).toBe(2);
  });

  it('survives a kill under many writers, in whole batches and with its receipts', async () => {
    const BATCH = 40;
    const make = () => server.post('/v1/worlds', {}, keyed('made'));
    const made = await make();
    const worlds = [new TestWorld(server, made.body.id), await createWorld(server, 'busy')];
    const [gone, fleeting] = [
      await createWorld(server, 'gone'),
      await createWorld(server, 'fleeting', { durable: false }),
    ];
    await gone.delete(keyed('gone'));
    const sent: Json[] = [];
    const send = ({ world, name }) => world.batch(spawns(BATCH, `${name}.`), keyed(name));
    const write = async (world): Promise<void> => {
      for (;;) {
        const batch: Json = { world, name: `b${sent.length}` };
        sent.push(batch);
        batch.reply = await send(batch).catch(() => undefined);
        if (!batch.reply) return;
      }
    };
    const writers = [...worlds, ...worlds, ...worlds].map(write);
    await until(() => sent.length > 30);
    await server.kill();
    await Promise.all(writers);
    await server.start();

    const ids = (await Promise.all(worlds.map((world) => world.actorIds()))).flat();
    for (const batch of sent) {
      const count = ids.filter((id) => id.startsWith(`${batch.name}.`)).length;
      expect(batch.reply ? [BATCH] : [0, BATCH]).toContain(count);
      const again = await send(batch);
      expect(again.body.results.filter(({ ok }) => ok)).toHaveLength(BATCH);
      expect(again.text).toBe((batch.reply ?? again).text);
    }
    expect((await make()).text).toBe(made.text);
    expect((await gone.delete(keyed('gone'))).status).toBe(204);
    for (const world of [gone, fleeting]) expectProblem(await world.get(), 'not_found');
  });

  it('includes realtime progress after SIGTERM, and no time passes while the server is down', async () => {
    const world = await createWorld(server, 'live', { clock: 'Realtime' });
    await until(async () => (await world.read()).time > 0.2);
    const askedMs = performance.now();
    const before = (await world.read()).time;
    expect(await server.stop()).toBe(0);
    const stoppedMs = performance.now();
    await server.start();
    const after = (await world.read()).time;
    expect(after).toBeGreaterThanOrEqual(before);
    // The world runs only at the very end of a start, so at least a quarter of that is time spent down.
    const [allMs, downMs] = [performance.now() - askedMs, (performance.now() - stoppedMs) / 4];
    expect((after - before) * 1000).toBeLessThan(allMs - downMs);
  });

  it('is all that is left after a flush fails, which stops that world until it is reloaded', async () => {
    const [world, other] = [await createWorld(server, 'cursed'), await createWorld(server, 'spared')];
    await world.spawn('kept');
    const snapshot = JSON.parse((await world.get('/snapshot')).text.replaceAll('"kept"', '"refused"'));
    await server.kill();
    await query(
      server.db,
      ON_POSTGRES
        ? `ALTER TABLE world_records ADD CONSTRAINT "disk is full" CHECK (key <> 'actors:refused')`
        : `CREATE TRIGGER fault BEFORE INSERT ON world_records WHEN NEW.key = 'actors:refused'
          BEGIN SELECT RAISE(ABORT, 'disk is full'); END`,
    );
    await server.start();

    expectProblem(await world.spawn('refused'), 'world_stopped', 'disk is full');
    expectProblem(await world.get(), 'world_stopped', 'reload');
    expect((await other.spawn('a')).status).toBe(201);
    await world.post('/reload');
    expect(await world.actorIds()).toEqual(['kept']);
    expectProblem(await server.post('/v1/worlds', { id: 'unborn', snapshot }), 'storage_unavailable');
    expectProblem(await server.get('/v1/worlds/unborn'), 'not_found');
  });
});

describe('a restart with other definitions', () => {
  const names = ['Mended', 'Lowered', 'Denied', 'Removed'];
  const owning = (name) =>
    plugin(name, {
      at: name === 'Removed' ? 'Registered' : 'Installed',
      data: giving(`${name}Part`, {
        actorClasses: { [`${name}Thing`]: {} },
        ...(name === 'Removed' && { experiences: { Removed: { features: [name] } } }),
      }),
    });
  const changed = (component) =>
    plugin('Changed', { data: giving(component, { actorClasses: { Kept: {} } }) });
  const experiences = Object.fromEntries(
    ['Mended', 'Lowered', 'Denied'].map((name) => [name, { features: [name] }]),
  );
  const server = sharedServer({
    files: Object.assign(
      gameFiles({ experiences }),
      changed('Old'),
      plugin('Gate', { at: 'Active', probes: 1 }),
      ...names.map(owning),
    ),
  });
  const dataOf = (name) => `Plugins/GameFeatures/${name}/Content/${name}.gameplay.yaml`;
  const [mended, lowered, denied, removed] = names.map((name) => new TestWorld(server, name));

  it('answers 503 for worlds until features have settled and worlds have loaded', async () => {
    for (const name of names) {
      const world = await createWorld(server, name, { experience: name });
      await world.batch([...spawns(1), { type: 'spawnActor', id: 'thing', class: `${name}Thing` }]);
    }
    await server.kill();
    server.write(Object.fromEntries(names.map((name) => [dataOf(name), 'actions: ['])));
    server.write({ 'Plugins/GameFeatures/Removed': null });
    const open = new Probe(server).block('Gate.1 onActivating');
    const starting = server.start();
    await until(async () => (await server.get('/readyz')).status === 503);
    for (const reply of [
      await mended.get(),
      await server.get('/v1/worlds'),
      await server.post('/v1/worlds'),
      await server.get(`/v1/events?stream=${mended.stream}`),
    ])
      expectProblem(reply, 'not_ready');
    open();
    await starting;
  });

  it('stops a world whose definitions are broken, and loses nothing once they are mended', async () => {
    expectProblem(await mended.get(), 'world_stopped', 'Mended');
    expectProblem(await mended.post('/reload'), 'world_stopped');
    expect((await server.read('/v1/worlds')).items).toContainEqual(
      expect.objectContaining({ id: 'Mended', status: 'Stopped' }),
    );
    server.write(owning('Mended'));
    expect((await mended.post('/reload')).body).toMatchObject({ activeFeatures: ['Gate', 'Mended'] });
    expect([await mended.actorIds(), await mended.components('a0')]).toEqual([
      ['a0', 'thing'],
      ['MendedPart'],
    ]);
  });

  it('tears down by recorded ownership once the feature is denied, even with its plugin gone', async () => {
    await server.put('/v1/policy', { rules: [{ match: '{Denied,Removed}', allow: false }] });
    for (const world of [denied, removed]) {
      expect((await world.post('/reload')).body).toMatchObject({ activeFeatures: ['Gate'] });
      expect([await world.actorIds(), await world.components('a0')]).toEqual([['a0'], []]);
    }
  });

  it('lets a stopped world be deleted, with its holds', async () => {
    expect((await lowered.delete()).status).toBe(204);
    expect((await server.reaches('Lowered', 'Installed')).holders).toEqual([]);
  });

  it("applies a feature's new actions, and tears down one that is gone once it is lowered", async () => {
    server.write({ ...owning('Lowered'), ...changed('Old') });
    for (const name of ['Lowered', 'Changed']) await server.post(`/v1/features/${name}/activate`);
    const world = await createWorld(server, 'plain');
    await world.batch([...spawns(1), { type: 'spawnActor', id: 'thing', class: 'LoweredThing' }]);
    const data = JSON.parse(giving('New'));
    data.componentClasses.Old = {};
    server.write({ [dataOf('Lowered')]: '{}', [dataOf('Changed')]: data });
    await server.restart();
    expectProblem(await world.get(), 'world_stopped', 'lower or deny Lowered');
    await server.post('/v1/features/Lowered/deactivate');
    expect((await world.post('/reload')).status).toBe(200);
    expect([await world.actorIds(), await world.components('a0')]).toEqual([['a0'], ['New']]);
  });
});
