export interface RetryOptions {
  /** How often a call is tried in all; 8 by default, and 1 for no retries. Subscriptions never give up. */
  readonly attempts?: number;
  /** The first pause, which doubles each time; 100 by default. */
  readonly firstDelayMs?: number;
  /** The longest pause; 5000 by default. The server may ask for more, with `Retry-After`. */
  readonly longestDelayMs?: number;
}

export const DEFAULT_RETRY: Required<RetryOptions> = { attempts: 8, firstDelayMs: 100, longestDelayMs: 5000 };

export interface ClientOptions {
  /** The server's address, such as `http://127.0.0.1:3000`. It may end in a path. */
  readonly url: string;
  /** An API key or a player token. A function is asked anew for each request and connection. */
  readonly key?: string | undefined | (() => string | undefined);
  readonly retry?: RetryOptions;
  /** How long one attempt may take, beyond its own `wait`; 30,000 by default. */
  readonly timeoutMs?: number;
}

export interface Settings {
  /** With no slash at its end. */
  readonly url: string;
  readonly key: () => string | undefined;
  readonly retry: Required<RetryOptions>;
  readonly timeoutMs: number;
}

export function settingsOf({ url, key, retry, timeoutMs = 30_000 }: ClientOptions): Settings {
  if (!/^https?:\/\/[^/?#@\s]+(\/[^?#]*)?$/i.test(url) || !URL.canParse(url))
    throw new TypeError('Expected a URL such as http://127.0.0.1:3000, with no user name or query.');
  return {
    url: url.replace(/\/+$/, ''),
    key: typeof key === 'function' ? key : () => key,
    retry: { ...DEFAULT_RETRY, ...retry },
    timeoutMs,
  };
}
