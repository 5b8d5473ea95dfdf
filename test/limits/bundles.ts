import type { ZipEntry } from '../fixtures/zip.js';
import { addBundle, BundleHost, bundleOf, halfOf, type Answer } from '../support/bundles.js';
import type { TestServer } from '../support/server.js';
import { detailOf, flood, taken, times, type Group } from './case.js';

type Offer = (limit: number) => { entries?: ZipEntry[]; answer?: (zip: Buffer) => Answer };

/** Adds a bundle, has it downloaded, and takes it off the list again. */
async function download(server: TestServer, { entries, answer }: ReturnType<Offer>) {
  const [host, zip] = [await BundleHost.trustedBy(server), bundleOf('Pack', {}, entries)];
  await addBundle(server, host.offer('Pack', zip, answer?.(zip)));
  const reply = await server.post('/v1/features/Pack/register');
  if (reply.status === 200) await server.post('/v1/features/Pack/uninstall');
  await taken(server.delete('/v1/features/Pack'));
  return reply;
}

const downloads = (limit: number, within: Offer, beyond: Offer) => ({
  limit,
  within: (server: TestServer) => taken(download(server, within(limit))),
  refused: (server: TestServer) => detailOf(download(server, beyond(limit)), 'transition_failed'),
});

const zeros = (bytes: number, method?: number) => ({
  entries: [{ name: 'a', contents: Buffer.alloc(bytes), method }],
});
const files = (count: number) => ({ entries: times(count, (index) => ({ name: `f${index}`, method: 0 })) });
const after = (delayMs: number) => ({
  answer: (zip) => (response) => void setTimeout(() => response.end(zip), delayMs),
});
const endless = (piece: Buffer, everyMs: number) => ({
  answer: () => (response) => {
    const timer = setInterval(() => response.write(piece), everyMs);
    response.on('close', () => clearInterval(timer));
  },
});

async function offerOf(server: TestServer) {
  const host = await BundleHost.trustedBy(server);
  return (name: string) => server.post('/v1/features', host.offer(name));
}

export const BUNDLES: Group = {
  files: {},
  cases: {
    maxBundleBytes: downloads(
      1_000_000,
      (limit) => zeros(limit - 500),
      () => zeros(100_000_000),
    ),
    // The descriptor, the feature's data and its folder make three.
    maxBundleEntries: downloads(
      20,
      (limit) => files(limit - 3),
      () => files(2000),
    ),
    maxDownloadBytes: downloads(
      200_000,
      (limit) => zeros(limit - 1000, 0),
      () => endless(Buffer.alloc(100_000), 1),
    ),
    maxDownloadIdleSeconds: downloads(
      2,
      () => after(200),
      () => ({ answer: halfOf }),
    ),
    maxDownloadSeconds: downloads(
      3,
      () => after(200),
      () => endless(Buffer.alloc(1), 20),
    ),
    maxBundles: {
      limit: 3,
      async within(server, limit) {
        const offer = await offerOf(server);
        await taken(...times(limit, (index) => offer(`A${index}`)));
      },
      async refused(server) {
        const offer = await offerOf(server);
        return flood(50, (index) => offer(`B${index}`));
      },
    },
  },
};
