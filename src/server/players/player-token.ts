/** A player token says whose it is, under its world's secret. Nothing is stored for it, and it ends with that secret. */
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import * as z from 'zod';

const PREFIX = 'gpp_';
const LONGEST_TOKEN = 1024;

const claimsSchema = z.tuple([z.string(), z.string(), z.int(), z.number(), z.string()]);

export interface Claims {
  readonly world: string;
  readonly actor: string;
  /** Tells the actor from a later one with its id. */
  readonly serial: number;
  readonly expiresAtMs: number;
}

export function isPlayerToken(secret: string): boolean {
  return secret.startsWith(PREFIX);
}

export function signToken({ world, actor, serial, expiresAtMs }: Claims, secret: string): string {
  const claims = [world, actor, serial, expiresAtMs, randomBytes(6).toString('base64url')];
  return sealed(PREFIX + Buffer.from(JSON.stringify(claims)).toString('base64url'), secret);
}

/** Nothing for a token that is malformed, or that its world's secret did not sign. */
export function readToken(
  token: string,
  secretOf: (world: string) => string | undefined,
): Claims | undefined {
  if (token.length > LONGEST_TOKEN) return undefined;
  const [body = ''] = token.split('.');
  const parsed = claimsSchema.safeParse(decode(body.slice(PREFIX.length)));
  if (!parsed.success) return undefined;
  const [world, actor, serial, expiresAtMs] = parsed.data;
  const secret = secretOf(world);
  if (!secret) return undefined;
  const [given, expected] = [Buffer.from(token), Buffer.from(sealed(body, secret))];
  const isGenuine = given.length === expected.length && timingSafeEqual(given, expected);
  return isGenuine ? { world, actor, serial, expiresAtMs } : undefined;
}

function sealed(body: string, secret: string): string {
  return `${body}.${createHmac('sha256', secret).update(body).digest('base64url')}`;
}

function decode(text: string): unknown {
  try {
    return JSON.parse(Buffer.from(text, 'base64url').toString());
  } catch {
    return undefined;
  }
}
