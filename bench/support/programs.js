import { accessSync, constants } from 'node:fs';
import { delimiter } from 'node:path';

export function foldersOnPath(env = process.env) {
  return (env.PATH ?? '').split(delimiter).filter(Boolean);
}

export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
