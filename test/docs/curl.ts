// Reads the part of sh and curl that the docs use, so that the tests need neither. The rest is an error.
import { parseArgs } from 'node:util';

export const DOCUMENTED_URL = 'http://127.0.0.1:3000';

const CAPTURE = /^(\w+)=\$\((.*) \| jq -r \.(\w+)\)$/;
const WORD = /'([^']*)'|"([^"`\\]*)"|(\S+)/g;
const SPECIAL_TO_A_SHELL = /[?&|;<>(){}*#!`'"\\]/;

const OPTIONS = {
  request: { short: 'X', type: 'string' },
  header: { short: 'H', type: 'string', multiple: true },
  data: { short: 'd', type: 'string' },
  output: { short: 'o', type: 'string' },
  silent: { short: 's', type: 'boolean' },
  'no-buffer': { short: 'N', type: 'boolean' },
} as const;

export interface Curl {
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | undefined;
  readonly isStream: boolean;
  /** The file that the reply goes into. */
  readonly output: string | undefined;
  /** The field of the reply that goes into a variable. */
  readonly capture: { readonly variable: string; readonly field: string } | undefined;
}

export function commandsOf(script: string): string[] {
  // A line break inside single quotes is part of the command.
  return script.replaceAll('\\\n', '').match(/(?:'[^']*'|[^\n'])+/g) ?? [];
}

export function parseCurl(command: string, variables: ReadonlyMap<string, string>): Curl {
  const [, variable, inner = command, field] = CAPTURE.exec(command) ?? [];
  const [program, ...args] = wordsOf(inner, variables);
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [url, ...extra] = positionals;
  if (program !== 'curl' || !url?.startsWith(`${DOCUMENTED_URL}/`) || extra.length > 0)
    throw new Error(`Expected a curl of one URL under ${DOCUMENTED_URL}: ${command}`);

  const headers = (values.header ?? []).map((header) => {
    const [name = '', ...value] = header.split(': ');
    return [name.toLowerCase(), value.join(': ')];
  });
  const hasBody = values.data !== undefined;
  return {
    method: values.request ?? (hasBody ? 'POST' : 'GET'),
    path: url.slice(DOCUMENTED_URL.length),
    headers: {
      ...(hasBody && { 'content-type': 'application/x-www-form-urlencoded' }),
      ...Object.fromEntries(headers),
    },
    body: values.data,
    isStream: values['no-buffer'] ?? false,
    output: values.output,
    capture: variable && field ? { variable, field } : undefined,
  };
}

export function wordsOf(command: string, variables: ReadonlyMap<string, string>): string[] {
  const expand = (text: string): string =>
    text.replace(/\$(\w*)/g, (_, name: string) => {
      const value = variables.get(name);
      if (value === undefined) throw new Error(`$${name} has no value in: ${command}`);
      return value;
    });
  return Array.from(command.matchAll(WORD), ([, literal, quoted, bare = '']) => {
    if (SPECIAL_TO_A_SHELL.test(bare)) throw new Error(`${bare} needs quotes in: ${command}`);
    return literal ?? expand(quoted ?? bare);
  });
}
