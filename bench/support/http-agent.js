import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';

/** A simulated game server with a connection of its own. */
export class HttpAgent {
  #pool = new Agent({ keepAlive: true, maxSockets: 1 });

  constructor(server, id) {
    this.url = `${server}/v1/agents/${id}`;
  }

  report(body) {
    return this.#send('PUT', this.url, body);
  }

  /** Confirms each new state of the feature at once, until it is closed. */
  async follow(feature, { version }) {
    for (let known = version; ;) {
      const { desired } = await this.#send('GET', `${this.url}/desired?version=${known}&wait=300`);
      known = (await this.report({ features: { [feature]: { state: desired[feature] } } })).version;
    }
  }

  close() {
    this.#pool.destroy();
  }

  async #send(method, url, body) {
    const [response] = await once(
      request(url, { method, agent: this.#pool }).end(JSON.stringify(body)),
      'response',
    );
    const reply = await text(response);
    if (response.statusCode !== 200)
      throw new Error(`${method} ${url} answered ${response.statusCode}: ${reply}`);
    return JSON.parse(reply);
  }
}
