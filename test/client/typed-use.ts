// Never run: package.test.ts compiles it against the built package.
import { createClient, isProblem, type Feature, type Plan } from 'gameplane/client';

const client = createClient({ url: 'http://server.test' });
const world = 'match-1';

export const feature: Feature = await client.activate({ name: 'Winter', reason: 'Now', wait: 1 });
export const plan: Plan = await client.deactivate({ name: 'Winter', cascade: true, dryRun: true });
export const features: Feature[] = await client.all('listFeatures');
export const metrics: string = await client.getMetrics();
export const time: number = (await client.getWorld({ world })).time;
export const x: number = (await client.spawnActor({ world, class: 'Hero', location: { x: 1 } })).location.x;
export const ids: string[] = (await client.all('listActors', { world, limit: 5 })).map(({ id }) => id);
export const isReady: boolean = (await client.getInitStates({ world, actor: 'a', wait: 1 })).reached;
export const nothing: void = await client.destroyActor({ world, actor: 'a' });
await client.createWorld();
await client.commands(world, [{ type: 'step', seconds: 1 }]);

for await (const event of client.subscribe({ stream: `worlds/${world}` })) {
  if (event.type === 'snapshot') event.snapshot.actors satisfies unknown[];
  if (event.type === 'actor.blocked') event.data.by satisfies string;
  // @ts-expect-error: it is of the control stream
  if (event.type === 'policy.changed') break;
}

// @ts-expect-error: no such field
await client.activate({ name: 'Winter', cascade: true });
// @ts-expect-error: no such state
await client.setTargetState({ name: 'Winter', targetState: 'On' });
// @ts-expect-error: the actor is missing
await client.getActor({ world });
// @ts-expect-error: no such field
await client.spawnActor({ world, class: 'Hero', colour: 'red' });
// @ts-expect-error: the class is missing
await client.commands(world, [{ type: 'spawnActor' }]);
// @ts-expect-error: no such command
await client.runCommands({ world, commands: [{ type: 'getActor', actor: 'a' }] });
// @ts-expect-error: it is not a list
await client.all('getPolicy');
// @ts-expect-error: no such code
isProblem(null, 'missing');
