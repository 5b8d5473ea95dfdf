let last = { ms: NaN, text: '' };

/** The present time in ISO form. Events come many to a millisecond, and formatting costs more than their JSON. */
export function timestamp(): string {
  const ms = Date.now();
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}
