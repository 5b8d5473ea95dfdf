import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Access } from '../../platform/auth/access.js';
import type { Caller } from '../../platform/auth/caller.js';
import { refusal } from '../../platform/errors.js';
import { Facts } from '../membership/facts.js';
import { Lease } from '../membership/lease.js';

const HEADER = 'x-gameplane-ticket';
/** It allows for clocks that differ. */
const GOOD_FOR_MS = 300_000;

/** Whether a request says that another process sent it on. Such a request is never sent further. */
export function hasTicket(headers: IncomingHttpHeaders): boolean {
  return headers[HEADER] !== undefined;
}

/** A ticket says who the caller is, to one process, under a secret from the database. So no key is ever sent on. */
@Injectable()
export class Tickets {
  constructor(
    private readonly lease: Lease,
    private readonly facts: Facts,
    access: Access,
  ) {
    access.readTicket = (headers) => (hasTicket(headers) ? this.#read(String(headers[HEADER])) : undefined);
  }

  /** A player is vouched for by its own token, which only its world's owner can check in full. */
  headersFor(process: string, caller: Caller, secret: unknown): Record<string, string> {
    const ticket = this.#sign(process, caller.player ? '' : caller.id, Date.now());
    return { [HEADER]: ticket, ...(caller.player && { authorization: `Bearer ${String(secret)}` }) };
  }

  #read(ticket: string): string | undefined {
    const [credential = '', atMs] = ticket.split('.');
    const [given, due] = [
      Buffer.from(ticket),
      Buffer.from(this.#sign(this.lease.id, credential, Number(atMs))),
    ];
    const isGenuine = given.length === due.length && timingSafeEqual(given, due);
    if (isGenuine && Math.abs(Date.now() - Number(atMs)) <= GOOD_FOR_MS) return credential || undefined;
    // An honest sender meets this when a new process has the address of one that died.
    throw refusal(
      'not_ready',
      `The request was forwarded with a ticket that is not good here. If that lasts, check each process's --advertise and clock.`,
    );
  }

  #sign(process: string, credential: string, atMs: number): string {
    const secret = this.facts.get('secret')?.value;
    if (secret === undefined)
      throw refusal('not_ready', 'This process has yet to join the cluster. Try again shortly.');
    const claims = `${credential}.${atMs}`;
    return `${claims}.${createHmac('sha256', secret).update(`${process} ${claims}`).digest('base64url')}`;
  }
}
