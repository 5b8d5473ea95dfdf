import type { DownloadProgress } from '../../protocol/bundles.js';

// Each report is a stored event, and a long download must not push all others out of the history.
const SHORTEST_GAP_MS = 100;
const LEAST_GAIN = 0.01;
const GAP_WITHOUT_GAIN_MS = 5000;

export const NO_PROGRESS: DownloadProgress = { progress: 0, receivedBytes: 0, totalBytes: null };

/** Thins a download's many chunks to a few reports. */
export class ProgressMeter {
  #reported = NO_PROGRESS;
  #reportedAtMs = -Infinity;
  #receivedBytes = 0;

  constructor(private readonly report: (progress: DownloadProgress) => void) {}

  advance(receivedBytes: number, totalBytes: number | null, nowMs: number): void {
    this.#receivedBytes = receivedBytes;
    const progress = totalBytes ? receivedBytes / totalBytes : 0;
    const gapMs = progress - this.#reported.progress >= LEAST_GAIN ? SHORTEST_GAP_MS : GAP_WITHOUT_GAIN_MS;
    if (progress === 1 || nowMs - this.#reportedAtMs < gapMs) return;
    this.#reportedAtMs = nowMs;
    this.report((this.#reported = { progress, receivedBytes, totalBytes }));
  }

  /** Once all has arrived and matches its hash. */
  finish(): void {
    this.report({ progress: 1, receivedBytes: this.#receivedBytes, totalBytes: this.#receivedBytes });
  }
}
