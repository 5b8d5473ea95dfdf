import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { CONSOLE_FOLDER } from '../installation.js';
import { sendProblem } from './problem.filter.js';

// Should markup ever get into the page, it can neither run nor send a key anywhere.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

/** Serves the built console, with no key. Its pages are named after the `#`, so it takes only `/` and `/assets`. */
export function serveConsole(fastify: FastifyInstance): void {
  fastify.register(async (scope) => {
    scope.addHook('onRequest', (_request, reply, done) => {
      reply.headers(HEADERS);
      done();
    });
    scope.get('/', async (_request, reply) => {
      const page = await readFile(join(CONSOLE_FOLDER, 'index.html')).catch(() => undefined);
      if (page) return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(page);
      sendProblem(reply, { code: 'not_found', detail: 'The console is not built. Run: npm run build' });
      return reply;
    });
    // Each file's name holds a hash of its content.
    await scope.register(fastifyStatic, {
      root: join(CONSOLE_FOLDER, 'assets'),
      prefix: '/assets/',
      index: false,
      maxAge: '1y',
      immutable: true,
      suppressWarning: true,
    });
  });
}
