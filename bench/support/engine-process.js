import { fork } from 'node:child_process';
import { once } from 'node:events';

const SIDE = new URL('./engine-side.js', import.meta.url);

/**
 * Runs `prepare(argument)` of the module at `url` in its own process, so that no side pays for another's heap.
 * That gives the function which takes one sample, and this gives a function that calls it there.
 */
export async function startSide(scope, url, argument) {
  const child = fork(SIDE, [url, JSON.stringify(argument)], {
    execPath: scope.node,
    execArgv: ['--expose-gc'],
  });
  const exited = once(child, 'exit');
  scope.defer(() => {
    child.kill('SIGKILL');
    return exited;
  });
  const answer = async () => {
    const died = exited.then(() => Promise.reject(new Error(`The process for ${url} exited`)));
    return (await Promise.race([once(child, 'message'), died]))[0];
  };
  await answer();
  return (round = 0) => {
    child.send(round);
    return answer();
  };
}
