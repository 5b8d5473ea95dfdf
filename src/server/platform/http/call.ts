import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { decodeText } from '../../../content/files/decode-text.js';
import { compareText } from '../../../engine/kernel/names.js';
import { describeThrown } from '../../../engine/kernel/result.js';
import type { BodyOf, ParamsOf, QueryOf, Route } from '../../../protocol/route.js';
import type { Caller } from '../auth/caller.js';
import type { Idempotency } from '../database/receipts.js';
import { checkDepth } from '../json-depth.js';
import { invalidInput, parseInput } from '../parse-input.js';

const LONGEST_IDEMPOTENCY_KEY = 255;
const nothingSchema = z.strictObject({});

/** What every write needs to know about its request. */
export interface Write {
  readonly caller: Caller;
  readonly idempotency: Idempotency | undefined;
  readonly ifMatch: string | undefined;
}

interface Inputs<Params, Query, Body> {
  readonly route: Route;
  readonly params: Params;
  readonly query: Query;
  readonly body: Body;
  readonly headers: IncomingHttpHeaders;
  readonly reply: FastifyReply;
}

/** A request that has been admitted, with its inputs parsed by its route's schemas. */
export type Call<R extends Route = Route> = Write & Inputs<ParamsOf<R>, QueryOf<R>, BodyOf<R>>;

export function readCall(
  route: Route,
  caller: Caller,
  request: FastifyRequest,
  reply: FastifyReply,
  maxDepth: number,
): Call {
  const { headers } = request;
  const params = route.params ? parseInput(route.params, request.params) : {};
  const query =
    route.query || request.url.includes('?') ? parseInput(route.query ?? nothingSchema, request.query) : {};
  const body =
    route.body || request.body !== undefined
      ? parseInput(route.body ?? nothingSchema, readJson(request.body, route, maxDepth))
      : {};
  const key = route.method === 'GET' ? undefined : headers['idempotency-key'];
  const idempotency =
    key === undefined ? undefined : identify(caller, String(key), [route.method, route.path, params, body]);
  return {
    route,
    caller,
    params,
    query,
    body,
    headers,
    reply,
    idempotency,
    ifMatch: headers['if-match'],
  } as Call;
}

export function identify(caller: Caller, key: string, request: unknown): Idempotency {
  if (key.length === 0 || key.length > LONGEST_IDEMPOTENCY_KEY) {
    throw invalidInput('Idempotency-Key', `Expected 1 to ${LONGEST_IDEMPOTENCY_KEY} characters.`);
  }
  const fingerprint = createHash('sha256')
    .update(JSON.stringify(request, withSortedKeys))
    .digest('base64url');
  // A socket's key may hold a NUL or half a surrogate pair, which a database would store as this.
  return { credential: caller.id, key: key.replace(/[\0\p{Surrogate}]/gu, '\uFFFD'), fingerprint };
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)));
}

function readJson(bytes: unknown, route: Route, maxDepth: number): unknown {
  // Trimming also drops a byte order mark. PowerShell saves a snapshot in UTF-16, and sends text in Latin-1.
  const text = Buffer.isBuffer(bytes) ? (isUtf8(bytes) ? bytes.toString() : decodeText(bytes)).trim() : '';
  if (text === '') {
    if (route.bodyIsRequired)
      throw invalidInput('', 'This route needs a JSON body. Send {} for the defaults.');
    return {};
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw invalidInput('', `The body is not JSON: ${describeThrown(error)}`);
  }
  checkDepth(value, maxDepth);
  return value;
}
