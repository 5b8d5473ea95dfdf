import { Controller, type Type } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { OperationRoute } from '../../protocol/worlds/operation-route.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { asJson } from '../platform/http/json-reply.js';
import { WorldDoor } from './world-door.js';

/** A world's answer is JSON already, and goes out as it is. */
export async function sendJson(
  reply: FastifyReply,
  answering: Promise<string | undefined>,
): Promise<string | undefined> {
  const json = await answering;
  return json === undefined ? undefined : asJson(reply, json);
}

/** A controller for routes that each are one command or query, and so need no code of their own. */
export function operationController(routes: Readonly<Record<string, OperationRoute>>): Type {
  @Controller()
  class OperationController {
    constructor(readonly door: WorldDoor) {}
  }

  for (const [name, route] of Object.entries(routes)) {
    const descriptor = {
      value(this: OperationController, call: Call): Promise<string | undefined> {
        const { world = '', ...parts } = call.params as Record<string, string>;
        // Several times as fast as spreading, on a path that every command takes.
        const operation = Object.assign({}, call.query as object, call.body as object, parts);
        operation.type = route.operation;
        if (route.isDeferred?.(operation)) call.reply.status(202);
        return sendJson(
          call.reply,
          route.isQuery
            ? this.door.read(world, operation, call.caller)
            : this.door.command(world, operation, call),
        );
      },
    };
    Incoming()(OperationController.prototype, name, 0);
    Serves(route)(OperationController.prototype, name, descriptor);
    Object.defineProperty(OperationController.prototype, name, descriptor);
  }
  return OperationController;
}
