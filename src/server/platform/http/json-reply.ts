import type { FastifyReply } from 'fastify';

/** For a reply that is JSON already, and goes out as it is. */
export function asJson(reply: FastifyReply, text: string): string {
  reply.type('application/json; charset=utf-8');
  return text;
}
