import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:http2';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import protobuf from 'protobufjs';
import { inTime } from './measure.js';
import { call } from './servers.js';

const ETCD = process.env.ETCD_PATH ?? 'etcd';
const FRAME_HEADER_BYTES = 5;

// Only the fields of etcd's v3 API that are used here.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Put { string key = 1; string value = 2; }
  message Watch { message Create { string key = 1; } Create create = 1; }
  message Watched {
    message Pair { string value = 5; }
    message Event { Pair pair = 2; }
    repeated Event events = 11;
  }`);
const [Put, Watch, Watched] = ['Put', 'Watch', 'Watched'].map((name) => root.lookupType(name));

export const NO_ETCD = 'etcd was not found. Install it (etcd-server on Debian), or set ETCD_PATH.';

/** Nothing if there is no etcd. */
export function etcdVersion() {
  return /etcd Version: (\S+)/.exec(spawnSync(ETCD, ['--version'], { encoding: 'utf8' }).stdout ?? '')?.[1];
}

/** One member with default settings, which syncs its log before it answers. */
export async function startEtcd(scope) {
  const [url, peerUrl] = await freeUrls(2);
  const flags = {
    'data-dir': scope.folder(),
    'listen-client-urls': url,
    'advertise-client-urls': url,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
  };
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = spawn(ETCD, args, { stdio: 'ignore' });
  const closed = once(child, 'close');
  scope.defer(() => {
    child.kill('SIGKILL');
    return closed;
  });
  const becomeReady = async () => {
    while (!(await call('GET', `${url}/health`).catch(() => undefined))) {
      if (child.exitCode !== null) throw new Error(`etcd exited with ${child.exitCode}`);
      await sleep(50);
    }
  };
  await inTime(becomeReady(), 'Starting etcd');
  return url;
}

async function freeUrls(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const urls = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return urls;
}

/** One gRPC connection, straight on HTTP/2, so that a client library's cost is not put down to etcd. */
export class EtcdClient {
  #session;

  constructor(url) {
    this.#session = connect(url);
  }

  put(key, value) {
    return new Promise((resolve, reject) => {
      this.#open('KV/Put')
        .on('trailers', (trailers) =>
          trailers['grpc-status'] === '0' ? resolve() : reject(new Error(trailers['grpc-message'])),
        )
        .resume()
        .end(frame(Put.encode({ key, value })));
    });
  }

  /** Resolves once the watch is in place. */
  watch(key, onValue) {
    const stream = this.#open('Watch/Watch');
    let unread = Buffer.alloc(0);
    stream.on('data', (chunk) => {
      unread = unread.length === 0 ? chunk : Buffer.concat([unread, chunk]);
      while (unread.length >= FRAME_HEADER_BYTES) {
        const end = FRAME_HEADER_BYTES + unread.readUInt32BE(1);
        if (unread.length < end) return;
        for (const { pair } of Watched.decode(unread.subarray(FRAME_HEADER_BYTES, end)).events)
          onValue(pair.value);
        unread = unread.subarray(end);
      }
    });
    stream.write(frame(Watch.encode({ create: { key } })));
    return once(stream, 'data');
  }

  #open(method) {
    return this.#session.request({
      ':method': 'POST',
      ':path': `/etcdserverpb.${method}`,
      'content-type': 'application/grpc',
      te: 'trailers',
    });
  }
}

function frame(writer) {
  const message = writer.finish();
  const header = Buffer.alloc(FRAME_HEADER_BYTES);
  header.writeUInt32BE(message.length, 1);
  return Buffer.concat([header, message]);
}

/** What a team that kept its targets in etcd would store: the data of `feature.target-changed`. */
export function targetValue(feature, to) {
  return JSON.stringify({ feature, to, by: 'local', reason: null, at: new Date().toISOString() });
}
