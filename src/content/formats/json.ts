import { printParseErrorCode, visit } from 'jsonc-parser';
import { errorOf, quote } from '../../engine/kernel/findings.js';
import type { ContentLimits } from '../types.js';
import { DocumentBuilder, StopReading, type DocumentResult } from './document.js';

/** JSON with comments and trailing commas. An empty file gives null. */
export function parseJson(
  text: string,
  limits: ContentLimits,
  repeatedKeys: 'refuse' | 'last wins' = 'refuse',
): DocumentResult {
  const builder = new DocumentBuilder(limits.maxJsonDepth, repeatedKeys);
  const open: object[] = [];
  let top: unknown = null;
  let property = { key: '', line: 0 };

  const add = (value: unknown, line: number): void => {
    const parent = open.at(-1);
    if (parent === undefined) top = value;
    else if (Array.isArray(parent)) builder.put(parent, parent.length, value, line);
    else builder.put(parent, property.key, value, property.line);
  };
  const begin = (container: object, line: number): void => {
    add(container, line);
    builder.checkDepth(open.push(container), line);
  };

  return builder.build(() => {
    visit(
      text,
      {
        onObjectBegin: (_offset, _length, row) => begin({}, row + 1),
        onArrayBegin: (_offset, _length, row) => begin([], row + 1),
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty: (key, _offset, _length, row) => void (property = { key, line: row + 1 }),
        onLiteralValue: (value, _offset, _length, row) => add(value, row + 1),
        // What follows a syntax error is mostly its echo, so only the first is told.
        onError(code, offset, length, row) {
          const cause = printParseErrorCode(code)
            .replaceAll(/(?<=.)(?=[A-Z])/g, ' ')
            .toLowerCase();
          const place = length === 0 ? 'the end of the file' : quote(text.slice(offset, offset + length));
          const problem = errorOf('syntax_error', `This is not valid JSON: ${cause} at ${place}.`);
          throw new StopReading({ ...problem, line: row + 1 });
        },
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
    return top;
  });
}
