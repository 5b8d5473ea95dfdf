import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, vi } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import type { Client } from '../support/client.js';
import { Program } from '../support/program.js';
import { PATIENCE_MS } from '../support/until.js';
import { commandsOf, DOCUMENTED_URL, parseCurl, wordsOf, type Curl } from './curl.js';
import { ROOT, type Block, type Page } from './pages.js';

const isProgram = ({ language, marks }: Block): boolean => language === 'js' && !marks.file;
const isRequests = ({ language, text }: Block): boolean => language !== 'js' && /(^|\()curl /m.test(text);
const isCommands = ({ marks }: Block): boolean => 'run' in marks;
const isExample = (block: Block): boolean => isProgram(block) || isRequests(block) || isCommands(block);
const isResult = ({ marks }: Block): boolean => 'reply' in marks || 'output' in marks;

export function hasExamples({ blocks }: Page): boolean {
  return blocks.some((block) => isExample(block) || isResult(block));
}

/** Does what a reader of the page would do, from top to bottom. */
export async function expectExamplesToHold({ blocks }: Page, server: Client): Promise<void> {
  const variables = new Map<string, string>();
  const remaining = [...blocks];
  for (let block = remaining.shift(); block; block = remaining.shift()) {
    if (isResult(block)) throw new Error(`${block.place} shows the result of nothing that is run`);
    if (!isExample(block)) continue;
    const shown = remaining[0] && isResult(remaining[0]) ? remaining.shift() : undefined;
    if (isProgram(block)) await runProgram(block, shown, server);
    else if (isCommands(block)) await runCommands(block, shown, server);
    else await runRequests(block, shown, server, variables);
  }
}

async function runProgram({ text, place }: Block, shown: Block | undefined, server: Client): Promise<void> {
  const args = ['--input-type=module', '--eval', text.replaceAll(DOCUMENTED_URL, server.url)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, timeout: PATIENCE_MS });
  expect(stdout, place).toBe(shown?.text ?? '');
}

/** All but the last command must succeed. What the last one prints is compared, errors included. */
async function runCommands(
  { text, place, marks }: Block,
  shown: Block | undefined,
  server: Client,
): Promise<void> {
  const commands = commandsOf(text);
  for (const [index, command] of commands.entries()) {
    const [name, ...args] = wordsOf(command, new Map());
    expect(name, place).toBe('gameplane');
    const program = new Program(args, { env: { GAMEPLANE_URL: server.url }, cwd: tempProject({}) });
    const isLast = index === commands.length - 1;
    expect(await program.exited, `${place}: ${program.stderr}`).toBe(Number((isLast && marks.exit) || 0));
    if (isLast && shown) expect(program.stdout || program.stderr, place).toMatch(patternOf(shown.text, ''));
  }
}

async function runRequests(
  { text, place }: Block,
  shown: Block | undefined,
  server: Client,
  variables: Map<string, string>,
): Promise<void> {
  const commands = commandsOf(text);
  for (const [index, command] of commands.entries()) {
    const curl = parseCurl(command, variables);
    const expected = index === commands.length - 1 ? shown : undefined;
    if (curl.isStream) {
      await expectStream(curl, expected, server);
      continue;
    }
    const reply = await server.request(curl.method, curl.path, curl.body, curl.headers);
    const context = `${place}: ${command} answered ${reply.text.slice(0, 500)}`;
    if (expected) expect(reply.status, context).toBe(Number(expected.marks.reply));
    else expect(reply.status, context).toBeLessThan(300);

    if (expected?.language === 'json') expect(reply.body, context).toMatchObject(subsetOf(expected.text));
    else if (expected) expect(reply.text, context).toMatch(patternOf(expected.text.trim(), 'm'));
    if (curl.capture) variables.set(curl.capture.variable, reply.body[curl.capture.field]);
  }
}

async function expectStream(
  { path, headers }: Curl,
  shown: Block | undefined,
  server: Client,
): Promise<void> {
  // The client asks for a stream by default, and here the example must do so itself.
  const { response } = await server.listen(path, { accept: '*/*', ...headers });
  let received = '';
  response.on('data', (chunk: string) => (received += chunk));
  expect(response.statusCode, path).toBe(Number(shown?.marks.reply ?? 200));
  if (!shown) return;
  await vi.waitFor(
    () => expect(received, shown.place).toMatch(patternOf(shown.text.trim(), 'm')),
    PATIENCE_MS,
  );
}

function subsetOf(json: string): object {
  return JSON.parse(json, (_key, value: unknown) =>
    typeof value === 'string' && value.includes('…') ? expect.stringMatching(patternOf(value, 's')) : value,
  );
}

export function patternOf(text: string, flags: string): RegExp {
  return new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*')}$`, flags);
}
