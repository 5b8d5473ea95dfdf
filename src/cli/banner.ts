import { isIPv6 } from 'node:net';
import type { Config } from '../server/platform/config.js';
import { labelOf } from '../server/platform/database-url.js';
import type { RunningServer } from '../server/start.js';

/** What a person sees first: where the server is, and something to try. */
export function describeStart(config: Config, server: RunningServer, isSample: boolean): string {
  const host = ['0.0.0.0', '::'].includes(config.host) ? '127.0.0.1' : config.host;
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${server.port}`;
  const curl = server.isOpen ? 'curl' : 'curl -H "Authorization: Bearer $KEY"';
  const count = server.featureNames.length;
  return [
    `gameplane is serving ${count} ${count === 1 ? 'feature' : 'features'} at ${url}`,
    '',
    `  Project   ${config.project}${config.watch ? ' (watched)' : ''}`,
    `  Database  ${labelOf(config.db)}`,
    `  Console   ${url}/`,
    `  API docs  ${url}/docs`,
    `  Access    ${server.isOpen ? 'open to this machine, until a key is made' : 'by key'}`,
    ...(server.madeKey
      ? ['', 'This admin key was made for you, and is shown only once:', `  ${server.madeKey}`]
      : []),
    '',
    'Try:',
    ...(isSample ? [`  ${url}/#/play in a browser, and while you play:`] : []),
    isSample ? `  ${curl} -X POST ${url}/v1/features/Winter/activate` : `  ${curl} ${url}/v1/features`,
    `  ${curl} -N -H "Accept: text/event-stream" ${url}/v1/events`,
    '',
  ].join('\n');
}
