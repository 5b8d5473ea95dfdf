import type { DefaultEventsMap, Socket } from 'socket.io';
import type { Caller } from '../auth/caller.js';

export type Connection = Socket<DefaultEventsMap, DefaultEventsMap, DefaultEventsMap, { caller: Caller }>;

interface Packet {
  readonly data?: { readonly length: number };
}

/** What waits to be sent. Socket.IO puts no cap on this buffer, and shows its size nowhere else. */
export function queuedPackets(connection: Connection): readonly Packet[] {
  return (connection.conn as unknown as { writeBuffer: Packet[] }).writeBuffer;
}

export function queuedBytes(connection: Connection): number {
  return queuedPackets(connection).reduce((bytes, packet) => bytes + (packet.data?.length ?? 0), 0);
}

/** Unlike `disconnect`, this does not wait for a buffer that may never drain. */
export function cutOff(connection: Connection): void {
  connection.conn.close(true);
}
