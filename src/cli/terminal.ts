// oxlint-disable-next-line no-control-regex
const ESCAPE_SEQUENCE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\]\P{Cc}*(?:\u001b\\)?)/gu;
const CONTROL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line with nothing in it that a terminal would obey. Names, reasons and errors are other people's text. */
export function plain(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL, (code) => (/\s/.test(code) ? ' ' : ''));
}

export function plainLines(text: string): string {
  return text.split(/\r?\n/).map(plain).join('\n');
}

/** JSON leaves some control codes as they are. Escaped, they read back the same. */
export function plainJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(CONTROL, (code) =>
    code === '\n' ? code : `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Settles when the text has been taken, with whether anyone is still reading. */
export function print(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, (error) => resolve(!error)));
}

export function warn(text: string): void {
  process.stderr.write(`${plainLines(text)}\n`);
}

/** A reader such as `head` may leave early, which is no failure. A full disk is one. */
export function surviveClosedPipes(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || process.exitCode) return;
    warn(`error: The output cannot be written: ${error.message}`);
    process.exitCode = 1;
  });
}
