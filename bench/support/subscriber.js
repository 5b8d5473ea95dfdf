import { once } from 'node:events';
import WebSocket from 'ws';

/** Follows a stream in Socket.IO's wire format, at the least cost to the client. Every batch is parsed. */
export async function subscribe(url, subscription, onEvents) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/socket.io/?EIO=4&transport=websocket`);
  const answerTo = async (packet) => {
    if (packet) socket.send(packet);
    return String((await once(socket, 'message'))[0]);
  };
  await answerTo();
  await answerTo('40');
  const acknowledgement = await answerTo(`420${JSON.stringify(['subscribe', subscription])}`);
  if (!acknowledgement.includes('"ok":true')) throw new Error(`Could not subscribe: ${acknowledgement}`);
  socket.addEventListener('message', ({ data: packet }) => {
    if (packet === '2') socket.send('3');
    else if (packet.startsWith('42["events"')) onEvents(JSON.parse(packet.slice(2))[1].events);
    else throw new Error(`A subscriber was sent ${JSON.stringify(packet)}`);
  });
  return socket;
}

/** Times how long something takes to reach each of `count` receivers. */
export class Arrivals {
  #awaited;

  constructor(count) {
    this.count = count;
  }

  hear(receiver, value) {
    const awaited = this.#awaited;
    if (awaited?.value === value && awaited.reached.add(receiver).size === this.count)
      awaited.resolve(performance.now());
  }

  /** From the call of `send` until the last receiver has heard `value`. It also waits for the reply. */
  async timeMs(value, send) {
    const arrival = new Promise((resolve) => (this.#awaited = { value, resolve, reached: new Set() }));
    const startedAtMs = performance.now();
    const [arrivedAtMs] = await Promise.all([arrival, send()]);
    return arrivedAtMs - startedAtMs;
  }
}
