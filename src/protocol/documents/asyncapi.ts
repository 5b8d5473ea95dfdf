import * as z from 'zod';
import { CONTROL_EVENTS } from '../control-events.js';
import { problemSchema } from '../problems.js';
import { eventSchema, socketMessages, socketPushes, type SocketMessage } from '../streams.js';
import { WORLD_EVENTS } from '../worlds/events.js';
import { SchemaCollector, type JsonObject } from './schema-collector.js';

const DESCRIPTION = [
  'Socket.IO on the default namespace and path. Pass a key as `auth: { token }`.',
  'A reply is the acknowledgement of its message. Each event type has a schema of its own name.',
].join(' ');

export function asyncApiDocument(version: string): JsonObject {
  const schemas = new SchemaCollector();
  const channel = { $ref: '#/channels/socket' };
  const messages: JsonObject = {};
  const operations: JsonObject = {};
  const declare = (name: string, payload: JsonObject): JsonObject => {
    messages[name] = { name, payload };
    return { channel, messages: [{ $ref: `#/channels/socket/messages/${name}` }] };
  };

  for (const [name, { summary, role, admitsPlayers, payload, reply }] of Object.entries<SocketMessage>(
    socketMessages,
  )) {
    const acknowledgement = z.union([
      z.object({ ok: z.literal(true), ...reply.shape }),
      z.object({ ok: z.literal(false), error: problemSchema }),
    ]);
    operations[name] = {
      action: 'receive',
      summary,
      description: `Needs the role \`${role}\` or higher${admitsPlayers ? ', or a player token' : ''}.`,
      ...declare(name, schemas.request(payload)),
      reply: declare(`${name}Acknowledgement`, schemas.reply(acknowledgement)),
    };
  }
  for (const [name, { summary, payload }] of Object.entries(socketPushes)) {
    operations[name] = { action: 'send', summary, ...declare(name, schemas.reply(payload)) };
  }
  const events = Object.entries<z.ZodType>({ ...CONTROL_EVENTS, ...WORLD_EVENTS }).map(
    ([type, data]): [string, JsonObject] => [
      type,
      schemas.reply(eventSchema.extend({ type: z.literal(type), data })),
    ],
  );

  return {
    asyncapi: '3.0.0',
    info: { title: 'gameplane event streams', version, description: DESCRIPTION },
    defaultContentType: 'application/json',
    channels: { socket: { address: '/socket.io/', messages } },
    operations,
    components: { schemas: { ...schemas.components, ...Object.fromEntries(events) } },
  };
}
