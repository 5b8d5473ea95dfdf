import { expect } from 'vitest';
import { CONTROL_EVENTS } from '../../src/protocol/control-events.js';
import { killSwitchRoutes } from '../../src/protocol/kill-switch.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import type { Client, Json } from './client.js';
import { until } from './until.js';

const { Changes, Schedules, Fleet, Rollouts, OpenFeature } = ROUTE_GROUPS;

export const LIVE_ROUTES = [Changes, killSwitchRoutes, Schedules, Fleet, Rollouts, OpenFeature].flatMap(
  (group) => Object.values(group),
);

export const LIVE_EVENTS = Object.keys(CONTROL_EVENTS).filter((type) =>
  /^(kill-switch|schedule|agent|rollout)\./.test(type),
);

export const inRing = (...ring: string[]): object => ({ labels: { ring } });

export const inSeconds = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

/** The body of a write that has to succeed. */
export async function send(server: Client, method: string, path: string, body?: unknown): Promise<Json> {
  const reply = await server.request(method, path, body);
  expect(reply.status, reply.text).toBeLessThan(300);
  return reply.body;
}

export function report(server: Client, id: string, body: object = {}): Promise<Json> {
  return send(server, 'PUT', `/v1/agents/${id}`, body);
}

export async function desiredOf(server: Client, id: string): Promise<Json> {
  return (await server.read(`/v1/agents/${id}/desired`)).desired;
}

/** Waits until the agent is told Active, and says that it is. */
export async function confirm(server: Client, id: string, feature: string): Promise<void> {
  await until(async () => (await desiredOf(server, id))[feature] === 'Active', `${id} to be told ${feature}`);
  await report(server, id, { features: { [feature]: { state: 'Active' } } });
}

/** Waits until what is at the path has these fields, and returns it. */
export function expectToBecome(server: Client, path: string, fields: object): Promise<Json> {
  return until(async () => {
    const body = await server.read(path);
    expect(body).toMatchObject(fields);
    return body;
  });
}

/** A feature's changes, oldest first, as `by state`. */
export async function trailOf(server: Client, feature: string): Promise<string[]> {
  const { items } = await server.read(`/v1/changes?feature=${feature}`);
  return items.map(({ by, after }: Json) => `${by} ${after[feature].targetState}`).reverse();
}
