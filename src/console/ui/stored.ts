export type Keep = 'localStorage' | 'sessionStorage';

// A browser may forbid storage altogether, and the console then forgets on each load.

export function readStored(keep: Keep, name: string): string | undefined {
  try {
    return window[keep].getItem(`gameplane.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStored(keep: Keep, name: string, value: string | undefined): void {
  try {
    if (value === undefined) window[keep].removeItem(`gameplane.${name}`);
    else window[keep].setItem(`gameplane.${name}`, value);
  } catch {
    // See above.
  }
}
