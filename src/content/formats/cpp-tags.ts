export interface TagMacro {
  readonly line: number;
  /** Undefined when the tag is not a string literal, so that only a compiler could tell. */
  readonly name: string | undefined;
  readonly comment: string;
}

const MACRO = 'UE_DEFINE_GAMEPLAY_TAG';
// Repeats are bounded, since generated sources hold literals long enough to overflow the matcher's stack.
const TOKEN = new RegExp(
  [
    String.raw`//[^\n]*`,
    String.raw`/\*[^]*?(?:\*/|$)`,
    String.raw`#[ \t]*\w+[^\n]*(?:(?<=\\)\n[^\n]*){0,65535}`,
    String.raw`R"(\w{0,16})\([^]*?(?:\)\1"|$)`,
    String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*){0,65535}"?`,
    String.raw`'(?:\\.|[^'\\\n])'`,
    String.raw`\w+|[(),;\n]`,
  ].join('|'),
  'g',
);

interface Call {
  readonly line: number;
  /** The string literals of each argument, joined as the compiler joins them. */
  readonly literals: (string | undefined)[];
  depth: number;
}

/** The uses of `UE_DEFINE_GAMEPLAY_TAG*` outside comments, strings, directives and `#if 0`. */
export function findTagMacros(source: string): TagMacro[] {
  if (!source.includes(MACRO)) return [];
  const macros: TagMacro[] = [];
  let line = 1;
  let disabledDepth = 0;
  let call: Call | undefined;
  for (const [token] of source.matchAll(TOKEN)) {
    if (token.startsWith('#')) disabledDepth = nextDisabledDepth(disabledDepth, token);
    else if (disabledDepth === 0 && token.startsWith(MACRO)) call = { line, literals: [undefined], depth: 0 };
    else if (call !== undefined && endsCall(call, token)) {
      macros.push({ line: call.line, name: call.literals[1], comment: call.literals[2] ?? '' });
      call = undefined;
    }
    if (token.includes('\n')) line += token.split('\n').length - 1;
  }
  return macros;
}

function nextDisabledDepth(depth: number, directive: string): number {
  if (depth === 0) return /^#\s*if\s+0\s*(?:$|\/)/.test(directive) ? 1 : 0;
  if (/^#\s*if/.test(directive)) return depth + 1;
  return /^#\s*endif/.test(directive) || (depth === 1 && /^#\s*el/.test(directive)) ? depth - 1 : depth;
}

function endsCall(call: Call, token: string): boolean {
  if (token === '(') call.depth += 1;
  if (token === ')') call.depth -= 1;
  if (token === ',' && call.depth === 1) call.literals.push(undefined);
  if (token.startsWith('"')) call.literals.push((call.literals.pop() ?? '') + unescape(token.slice(1, -1)));
  return token === ';' || (token === ')' && call.depth <= 0);
}

function unescape(literal: string): string {
  return literal.replaceAll(/\\([\n"'\\nt])/g, (_escape, character: string) => {
    if (character === '\n') return '';
    return character === 'n' ? '\n' : character === 't' ? '\t' : character;
  });
}
