import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { plugins } from '../support/probe.js';
import { sharedServer } from '../support/server.js';

const server = sharedServer({
  files: plugins({ Chained: {}, Held: {}, Holder: { needs: ['Held'] }, Tagged: {}, Keyed: {}, Other: {} }),
});

/** Sends requests in one packet, so that they wait for the same commit. Gives their statuses. */
async function atOnce(...requests: (readonly [path: string, body?: object, header?: string])[]) {
  const { hostname, port, host } = new URL(server.url);
  const packet = requests.map(([path, body = {}, header], index) => {
    const json = JSON.stringify(body);
    const last = index === requests.length - 1 && 'Connection: close';
    const head = [
      `POST /v1/${path} HTTP/1.1`,
      `Host: ${host}`,
      `Content-Length: ${json.length}`,
      header,
      last,
    ];
    return `${head.filter(Boolean).join('\r\n')}\r\n\r\n${json}`;
  });
  const socket = connect(Number(port), hostname);
  socket.write(packet.join(''));
  return Array.from((await text(socket)).matchAll(/HTTP\/1\.1 (\d+)/g), ([, status]) => Number(status));
}

const changesOf = async (name) => (await server.read(`/v1/changes?feature=${name}`)).items.toReversed();

describe('changes that share a commit', () => {
  it('each start from where the one before left off, and the last is what a restart finds', async () => {
    const states = ['Registered', 'Active', 'Loaded', 'Active', 'Registered'];
    const cursor = await server.cursor();
    await atOnce(...states.map((state) => ['changes', { targets: { Chained: state } }] as const));
    const moves = (await changesOf('Chained')).map(({ before, after }) =>
      [before, after].map(({ Chained }) => Chained.targetState),
    );
    expect(moves).toEqual(states.map((state, index) => [states[index - 1] ?? 'Installed', state]));
    // No step of a machine comes between them, as it would if each had its own commit.
    expect((await server.events(cursor)).slice(0, 10).map(({ type }) => type)).toEqual(
      states.flatMap(() => ['feature.target-changed', 'change.stored']),
    );
    await server.restart();
    expect(await server.feature('Chained')).toMatchObject({ state: 'Registered', targetState: 'Registered' });
  });

  it('are refused for what an earlier one needs, and a refusal stops no other', async () => {
    await server.post('/v1/features/Held/activate');
    expect(
      await atOnce(['features/Holder/activate'], ['features/Held/unload'], ['features/Other/load']),
    ).toEqual([200, 409, 200]);
    expect(await server.feature('Held')).toMatchObject({ targetState: 'Active' });
  });

  it('do not all match one ETag', async () => {
    const ifMatch = `If-Match: ${(await server.get('/v1/features/Tagged')).headers.etag}`;
    expect(
      await atOnce(['features/Tagged/load', {}, ifMatch], ['features/Tagged/activate', {}, ifMatch]),
    ).toEqual([200, 412]);
  });

  it('use an idempotency key once', async () => {
    const change = (state) => ['changes', { targets: { Keyed: state } }, 'Idempotency-Key: once'] as const;
    expect(await atOnce(change('Loaded'), change('Loaded'), change('Active'))).toEqual([201, 201, 422]);
    expect(await changesOf('Keyed')).toHaveLength(1);
  });
});
