import type { FastifyReply } from 'fastify';

/** Waits up to so many seconds for what a write set in motion, and says whether it has come to rest. */
export type Settling = (waitSeconds: number) => Promise<boolean>;

export interface Progress<Value> {
  readonly value: Value;
  readonly hasArrived: boolean;
}

/** 200 for what has arrived, 202 for what is still moving. */
export function answerProgress<Value>(reply: FastifyReply, { value, hasArrived }: Progress<Value>): Value {
  if (!hasArrived) reply.status(202);
  return value;
}
