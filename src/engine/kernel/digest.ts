const PRIMES = [0x01000193, 0x5bd1e995] as const;

/** A short fingerprint of plain data, for telling whether a definition has changed. It keeps no secrets. */
export function digest(value: unknown): string {
  const text = JSON.stringify(value) ?? '';
  const lane = (prime: number): string => {
    let hash = 0x811c9dc5;
    for (let index = 0; index < text.length; index += 1) {
      hash = Math.imul(hash ^ text.charCodeAt(index), prime);
      hash ^= hash >>> 15;
    }
    return (hash >>> 0).toString(16).padStart(8, '0');
  };
  return PRIMES.map(lane).join('');
}
