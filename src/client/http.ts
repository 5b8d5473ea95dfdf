import type { Problem } from '../protocol/problems.js';
import { encodeRequest, type RouteEntry } from './encode-request.js';
import { ConnectionError, ProblemError } from './errors.js';
import { randomId, retrying } from './retry.js';
import type { RetryOptions, Settings } from './settings.js';
import { withDeadline } from './signals.js';

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
  /** The write is refused with `precondition_failed` if there was an edit since this ETag. */
  readonly ifMatch?: string | undefined;
  /** Each write gets a random one. Give your own to repeat it after a crash, or null if repeating does no harm. */
  readonly idempotencyKey?: string | null | undefined;
  readonly retry?: RetryOptions;
  readonly timeoutMs?: number;
  /** Such as `Accept: text/csv`. An answer that is not JSON comes back as text. */
  readonly headers?: Readonly<Record<string, string>>;
}

export interface Answer<Data> {
  readonly data: Data;
  /** 202 means that the work goes on. */
  readonly status: number;
  readonly etag: string | undefined;
  readonly headers: Headers;
}

/** One call, with its retries. They all carry the same idempotency key, so a write is applied once. */
export async function call(
  settings: Settings,
  route: RouteEntry,
  input: { readonly wait?: unknown },
  options: CallOptions,
): Promise<Answer<unknown>> {
  const { method } = route;
  const { target, body } = encodeRequest(route, input);
  const { signal, ifMatch, idempotencyKey = method === 'GET' ? null : randomId() } = options;
  const timeoutMs = (options.timeoutMs ?? settings.timeoutMs) + (Number(input.wait) || 0) * 1000;

  const attempt = async (): Promise<Answer<unknown>> => {
    const headers = new Headers(options.headers);
    authorize(headers, settings.key());
    if (body !== undefined) headers.set('content-type', 'application/json');
    if (idempotencyKey !== null) headers.set('idempotency-key', idempotencyKey);
    if (ifMatch !== undefined) headers.set('if-match', ifMatch);
    const [response, received] = await withDeadline(timeoutMs, signal, async (deadline) => {
      // Following a redirect would turn a POST into a GET, and report its success.
      const init = { method, headers, body, signal: deadline, redirect: 'manual' } as const;
      const started = await fetch(settings.url + target, init);
      const isFile = started.ok && started.headers.get('content-type') === route.downloads;
      return [started, isFile ? new Uint8Array(await started.arrayBuffer()) : await started.text()] as const;
    }).catch((cause: unknown) => {
      throw new ConnectionError(settings.url, cause, idempotencyKey ?? undefined);
    });
    return typeof received === 'string'
      ? readAnswer(response, received, settings.url, idempotencyKey ?? undefined)
      : { data: received, status: response.status, etag: undefined, headers: response.headers };
  };
  return retrying({ ...settings.retry, ...options.retry }, signal, attempt, method !== 'GET');
}

function authorize(headers: Headers, key: string | undefined): void {
  if (!key) return;
  // The error that `Headers` throws would quote the key.
  if (/[^ -~]/.test(key.trim()))
    throw new TypeError('The key holds a character that no key has. Copy it again.');
  headers.set('authorization', `Bearer ${key.trim()}`);
}

function readAnswer(
  { ok, status, headers }: Response,
  text: string,
  url: string,
  idempotencyKey: string | undefined,
): Answer<unknown> {
  const type = headers.get('content-type') ?? '';
  const isJson = /[/+]json\b/.test(type);
  const json = isJson ? parseJson(text) : undefined;
  const isSound = isJson ? json !== undefined || text === '' : !type.includes('html');
  if ((ok && isSound) || status === 304)
    return {
      data: isJson ? json : text || undefined,
      status,
      etag: headers.get('etag') ?? undefined,
      headers,
    };
  const problem: Problem = {
    type: 'about:blank',
    title: 'The answer is not a gameplane problem',
    code: 'unexpected_reply',
    detail: `${url} answered ${status}, and not as gameplane does. Check the URL, and any proxy on the way.`,
    ...(json as object | undefined),
    status,
  };
  throw new ProblemError(problem, secondsUntil(headers.get('retry-after')), idempotencyKey);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `Retry-After` is a count of seconds, or a date. */
function secondsUntil(retryAfter: string | null): number | undefined {
  if (retryAfter === null) return undefined;
  const seconds = /^\d+$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds >= 0 ? seconds : undefined;
}
