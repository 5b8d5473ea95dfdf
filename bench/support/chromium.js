import { join } from 'node:path';
import { foldersOnPath, isProgram } from './programs.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

export const NO_CHROMIUM = 'There is no Chromium on PATH. Install one, or name it in CHROMIUM_PATH.';

/** The browser that `CHROMIUM_PATH` names, or else the first on PATH. */
export function findChromium(env = process.env) {
  if (env.CHROMIUM_PATH) return env.CHROMIUM_PATH;
  const folders = foldersOnPath(env);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}
