import type { ServerResponse } from 'node:http';

/**
 * Node never closes a response that is still queued behind another when its connection ends, and whatever
 * is counted until that `close` would be counted for ever.
 */
export function closeWithConnection(response: ServerResponse): void {
  const { socket } = response.req;
  const close = (): void => void response.destroy().emit('close');
  socket.setMaxListeners(0).once('close', close);
  response.once('socket', () => socket.off('close', close));
}
