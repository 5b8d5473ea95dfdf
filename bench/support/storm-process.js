// On each message, every agent reconnects at once and reports a restart, which the server has to store.
import { HttpAgent } from './http-agent.js';

const [url, count] = process.argv.slice(2);

async function storm(bootId) {
  const agents = Array.from({ length: Number(count) }, (_, index) => new HttpAgent(url, `agent-${index}`));
  const body = {
    bootId,
    labels: { region: 'eu' },
    ttlSeconds: 3600,
    features: { Winter: { state: 'Registered' } },
  };
  const reports = agents.map((agent) => agent.report(body));
  await Promise.race(reports);
  process.send('begun');
  await Promise.all(reports);
  for (const agent of agents) agent.close();
  process.send('over');
}

process.on('message', (bootId) => void storm(bootId));
