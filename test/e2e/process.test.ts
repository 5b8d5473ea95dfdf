import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import sqlite3 from 'sqlite3';
import { describe, expect, it } from 'vitest';
import { Client } from '../support/client.js';
import { expectProblem } from '../support/expectations.js';
import { ON_POSTGRES } from '../support/postgres.js';
import { plugin, Probe, probeCode } from '../support/probe.js';
import { Program } from '../support/program.js';
import { sharedServer, startServer, until } from '../support/server.js';

function runSql(file, sql) {
  return new Promise((resolve, reject) => {
    const database = new sqlite3.Database(file);
    database.exec(sql, (error) => (error ? reject(error) : database.close(resolve)));
  });
}

describe('serve', () => {
  const server = sharedServer({ files: { ...probeCode(), ...plugin('Door', { at: 'Active', probes: 1 }) } });
  const beside = (name) => join(server.folder, name);
  const startAnother = (options) => startServer({ files: {}, ...options });

  it.skipIf(ON_POSTGRES)('refuses a file that another server is using, by any name', async () => {
    symlinkSync(server.db, beside('link.db'));
    await expect(startAnother({ db: beside('link.db') })).rejects.toThrow(/exited with 1: Another gameplane/);
    expect((await server.put('/v1/policy', {})).status).toBe(200);
  });

  it('refuses a port that is taken, before it has run any hook', async () => {
    const probe = new Probe(server);
    const steps = probe.steps('Door');
    const args = ['--port', new URL(server.url).port];
    await expect(startServer({ project: server.project, args })).rejects.toThrow(
      /exited with 1: .*another --port/,
    );
    expect(probe.steps('Door')).toEqual(steps);
  });

  it('leaves a database from a newer release untouched', async () => {
    const db = beside('newer.db');
    await runSql(
      db,
      "CREATE TABLE migrations (name TEXT); INSERT INTO migrations VALUES ('Future9999999999999')",
    );
    const bytes = readFileSync(db);
    await expect(startAnother({ db })).rejects.toThrow(/exited with 1: .*newer release/);
    expect(readFileSync(db).equals(bytes)).toBe(true);
  });

  it('leaves a file that is no database untouched', async () => {
    const db = beside('notes.txt');
    writeFileSync(db, 'Not a database, but long enough to be mistaken for one.');
    await expect(startAnother({ db })).rejects.toThrow(/exited with 1: .*notes\.txt cannot be opened/);
    expect(readFileSync(db, 'utf8')).toMatch(/^Not a database.*one\.$/);
  });

  it('stops at broken base content, before it makes a database', async () => {
    const [files, db] = [{ 'Content/Base.gameplay.yaml': '\nnonsense: 1' }, beside('unmade.db')];
    await expect(startAnother({ files, db })).rejects.toThrow(/exited with 1: [^]*Base\.gameplay\.yaml:2/);
    expect(existsSync(db)).toBe(false);
  });

  it('exits with 2 for a flag that makes no sense', async () => {
    const program = new Program(['serve', '--port', '70000']);
    expect([await program.exited, program.stderr]).toEqual([2, expect.stringContaining('0 to 65535')]);
  });

  it('answers all who wait, closes streams and exits with 0 on SIGTERM', async () => {
    await server.put('/v1/features/Door/pausers/match', { timeoutSeconds: 600 });
    const polling = server.get(`/v1/events?types=nothing&wait=25`);
    const deactivating = server.post('/v1/features/Door/deactivate?wait=300');
    const [socket, source] = [await server.connect(), await server.listen()];
    const latecomer = connect(Number(new URL(server.url).port), '127.0.0.1');
    latecomer.write('GET /readyz HTTP/1.1\r\nHost: localhost\r\n');
    await socket.subscribe();
    await server.reaches('Door', 'Deactivating');

    const stopping = server.stop();
    expect([(await polling).status, (await deactivating).status]).toEqual([200, 202]);
    latecomer.write('\r\n');
    expect(await text(latecomer)).toMatch(/^HTTP\/1.1 503[^]*"code":"not_ready"/);
    expect(await stopping).toBe(0);
    await Promise.all([socket.closed(), source.closed()]);
    expect(source.response.complete).toBe(true);
    expect(server.program.stderr).not.toContain('"level":"error"');
  });

  it('is alive but not ready until every feature has settled', async () => {
    await server.kill();
    const release = new Probe(server).block('Door.1 onLoading');
    const starting = server.start();
    const early = new Client({ url: await until(() => /http\S+/.exec(server.program.stdout)?.[0]) });
    await early.reaches('Door', 'Loading');
    expect((await early.get('/healthz')).status).toBe(200);
    expectProblem(await early.get('/readyz'), 'not_ready', 'features');
    release();
    await starting;
  });
});
