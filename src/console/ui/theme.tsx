import {
  createContext,
  use,
  useInsertionEffect,
  useMemo,
  useState,
  useSyncExternalStore,
  type ReactNode,
} from 'react';
import { readStored, writeStored } from './stored.js';

export interface Theme {
  readonly name: 'light' | 'dark';
  readonly toggle: () => void;
}

const ThemeContext = createContext<Theme>({ name: 'light', toggle: () => undefined });
const PREFERS_DARK = '(prefers-color-scheme: dark)';

function listen(onChange: () => void): () => void {
  const media = matchMedia(PREFERS_DARK);
  media.addEventListener('change', onChange);
  return () => media.removeEventListener('change', onChange);
}

/** Follows the system until the other theme is chosen. */
export function ThemeProvider({ children }: { children: ReactNode }): ReactNode {
  const system = useSyncExternalStore(listen, () => (matchMedia(PREFERS_DARK).matches ? 'dark' : 'light'));
  const [chosen, setChosen] = useState(() => readStored('localStorage', 'theme'));
  const name = chosen === 'light' || chosen === 'dark' ? chosen : system;
  // Before any page's effects, which may read the colours.
  useInsertionEffect(() => document.documentElement.setAttribute('data-theme', name), [name]);

  const theme = useMemo<Theme>(() => {
    const other = name === 'dark' ? 'light' : 'dark';
    const choice = other === system ? undefined : other;
    const toggle = (): void => {
      writeStored('localStorage', 'theme', choice);
      setChosen(choice);
    };
    return { name, toggle };
  }, [name, system]);
  return <ThemeContext value={theme}>{children}</ThemeContext>;
}

export function useTheme(): Theme {
  return use(ThemeContext);
}

/** A colour of tokens.css, such as `--accent`, for a canvas. Read it in an effect that depends on the theme. */
export function colourOf(token: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(token).trim();
}
