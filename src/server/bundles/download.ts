import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import { BundleError } from '../../content/bundles/bundle-error.js';
import type { BundleSource } from '../../content/types.js';
import { BUNDLE_UNAVAILABLE } from '../../engine/features/transitions.js';
import { describeThrown } from '../../engine/kernel/result.js';
import { flagOf, type Limits } from '../platform/limits.js';

const MOST_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export interface Download {
  readonly source: BundleSource;
  /** Where the bytes go. After a failure it is the caller's to delete. */
  readonly path: string;
  readonly limits: Limits;
  readonly signal: AbortSignal;
  isAllowed(url: URL): boolean;
  onProgress(receivedBytes: number, totalBytes: number | null): void;
}

/** A signed URL's query is a secret, which viewers and logs must not get. */
export function withoutQuery(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function refuseOrigin({ protocol, host }: URL): string {
  return `${protocol}//${host} is not among the policy's bundleOrigins. If you trust it, add it with PUT /v1/policy.`;
}

/** Fetches a bundle's zip file and checks its hash. Whatever ends it early also closes the connection. */
export async function download(job: Download): Promise<void> {
  const stop = new AbortController();
  const giveUpAfter = (
    limit: 'maxDownloadSeconds' | 'maxDownloadIdleSeconds',
    what: string,
  ): NodeJS.Timeout => {
    const message = `${what} ${job.limits[limit]} s (${flagOf(limit)}).`;
    return setTimeout(
      () => stop.abort(new BundleError('download_timeout', message)),
      job.limits[limit] * 1000,
    );
  };
  const deadline = giveUpAfter('maxDownloadSeconds', 'The download had not finished after');
  const idle = giveUpAfter('maxDownloadIdleSeconds', 'The download received nothing for');
  const passOn = (): void => stop.abort(job.signal.reason);
  job.signal.addEventListener('abort', passOn);
  try {
    job.signal.throwIfAborted();
    await save(await follow(job, stop.signal, idle), job, idle);
  } catch (thrown) {
    stop.abort(thrown);
    throw stop.signal.reason;
  } finally {
    job.signal.removeEventListener('abort', passOn);
    clearTimeout(deadline);
    clearTimeout(idle);
  }
}

/** Each address is put to the policy before anything is sent to it. */
async function follow(job: Download, signal: AbortSignal, idle: NodeJS.Timeout): Promise<IncomingMessage> {
  let url = new URL(job.source.url);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects += 1) {
    if (!job.isAllowed(url)) {
      const cause = redirects > 0 ? 'The download was redirected, and ' : '';
      throw new BundleError('policy_denied', cause + refuseOrigin(url));
    }
    const response = await request(url, signal);
    idle.refresh();
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return response;
    response.destroy();
    const { location } = headers;
    if (!REDIRECT_STATUSES.includes(statusCode) || !location || !URL.canParse(location, url.href))
      throw new BundleError(
        BUNDLE_UNAVAILABLE,
        `${withoutQuery(url)} answered with the status ${statusCode}.`,
      );
    url = new URL(location, url);
  }
  throw new BundleError(
    'too_many_redirects',
    `The download was redirected more than ${MOST_REDIRECTS} times.`,
  );
}

// Not `fetch`, which inflates a compressed reply unasked and keeps its connections open.
function request(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  const get = url.protocol === 'https:' ? getHttps : getHttp;
  const headers = { 'user-agent': 'gameplane', 'accept-encoding': 'identity' };
  return new Promise((resolve, reject) => {
    get(url, { agent: false, headers, signal }, resolve).on('error', (error: NodeJS.ErrnoException) => {
      const message = `${withoutQuery(url)} cannot be reached: ${error.message || error.code}.`;
      reject(
        error.code === 'ECONNRESET' ? cutAfter(0, null, error) : new BundleError(BUNDLE_UNAVAILABLE, message),
      );
    });
  });
}

async function save(response: IncomingMessage, job: Download, idle: NodeJS.Timeout): Promise<void> {
  const length = response.headers['content-length'];
  const total = length === undefined ? null : Number(length);
  checkSize(total ?? 0, job.limits);
  const hash = createHash('sha256');
  let received = 0;
  const file = await open(job.path, 'wx');
  try {
    for await (const chunk of chunksOf(response, (cause) => cutAfter(received, total, cause))) {
      idle.refresh();
      checkSize((received += chunk.length), job.limits);
      hash.update(chunk);
      await file.appendFile(chunk);
      job.onProgress(received, total);
    }
  } finally {
    await file.close();
  }
  const sha256 = hash.digest('hex');
  if (sha256 === job.source.sha256) return;
  throw new BundleError(
    'hash_mismatch',
    `The ${received} bytes that arrived have the sha256 ${sha256}, not ${job.source.sha256}. If the URL or the hash is wrong, remove the bundle and add it again.`,
  );
}

/** Tells the connection's failures from those of whoever takes the chunks. */
async function* chunksOf(response: IncomingMessage, cut: (cause: unknown) => Error): AsyncIterable<Buffer> {
  try {
    yield* response;
  } catch (thrown) {
    throw cut(thrown);
  }
}

function checkSize(bytes: number, { maxDownloadBytes }: Limits): void {
  if (bytes <= maxDownloadBytes) return;
  const message = `The zip file is over the limit of ${maxDownloadBytes} bytes (${flagOf('maxDownloadBytes')}).`;
  throw new BundleError('bundle_too_large', message);
}

function cutAfter(received: number, total: number | null, cause: unknown): BundleError {
  const bytes = total === null ? received : `${received} of ${total}`;
  return new BundleError(
    'download_cut',
    `The download was cut off after ${bytes} bytes (${describeThrown(cause)}).`,
  );
}
