const PATIENCE_MS = 120_000;

/** As `sampleInTurn`, and returns each side's summary. */
export async function alternate(sides, counts) {
  const samples = Object.entries(await sampleInTurn(sides, counts));
  return Object.fromEntries(samples.map(([name, figures]) => [name, summarize(figures)]));
}

/**
 * Takes samples from each side in turn, so that the machine's noise falls on all alike. A side is given the
 * round's number and returns its figure.
 */
export async function sampleInTurn(sides, { warmUp, rounds }) {
  const entries = Object.entries(sides).map(([name, take]) => ({ name, take, samples: [] }));
  for (let round = 0; round < warmUp + rounds; round += 1) {
    // The order turns every second round, so that it is not tied to a side's own back and forth.
    for (const { name, take, samples } of round % 4 < 2 ? entries : entries.toReversed()) {
      const sample = await inTime(take(round), `A round of ${name}`);
      if (round >= warmUp) samples.push(sample);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, samples]));
}

export function summarize(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.round(share * (sorted.length - 1))];
  return { median: at(0.5), low: at(0.1), high: at(0.9), p99: at(0.99), count: sorted.length };
}

export function describe({ median, low, high, count }, unit) {
  return `${median.toFixed(1)} ${unit} (p10 ${low.toFixed(1)}, p90 ${high.toFixed(1)}, ${count} samples)`;
}

export function atMost(value, limit, unit) {
  const text = `${value.toFixed(2)}${unit}; the target is at most ${limit}${unit}`;
  return { isMet: value <= limit, value, atMost: limit, text };
}

export function atLeast(value, limit, unit) {
  const text = `${value.toFixed(2)}${unit}; the target is at least ${limit}${unit}`;
  return { isMet: value >= limit, value, atLeast: limit, text };
}

export function labelled(label, check) {
  return { ...check, text: `${label}: ${check.text}` };
}

/** Puts a check in the table of peers. `aim` is the ratio that is hoped for, beyond the target. */
export function beside(peer, work, aim, check) {
  return { ...check, peer, work, aim };
}

/** So that work which was not done is never timed as fast. */
export function expectCount(what, count, expected) {
  if (count !== expected) throw new Error(`There were ${count} ${what}, and not ${expected}`);
}

/** Of all this process's threads, so the garbage collector's count, and other programs' turns do not. */
export function cpuTimeUs(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

export async function timeMs(work) {
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}

/** Turns a hang, such as a lost event, into a failure. */
export function inTime(work, what) {
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} took over ${PATIENCE_MS} ms`)), PATIENCE_MS);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
