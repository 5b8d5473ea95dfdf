import { randomBytes } from 'node:crypto';
import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../content/library.js';
import { Config } from '../platform/config.js';
import { packageVersion } from '../platform/installation.js';

export function newProcessId(): string {
  return `gameplane-${randomBytes(6).toString('hex')}`;
}

/** What this process says of itself. */
@Injectable()
export class Identity {
  readonly version = packageVersion();
  readonly startedAt = new Date().toISOString();
  /** Known once it listens. */
  url = '';
  #projectHash: string | undefined;

  constructor(
    private readonly config: Config,
    private readonly library: ContentLibrary,
  ) {}

  get projectHash(): string {
    return (this.#projectHash ??= this.library.hash());
  }

  listenOn(port: number): void {
    const { advertise, host } = this.config;
    const name = ['0.0.0.0', '::'].includes(host) ? hostname() : host;
    this.url = advertise ?? `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
  }

  /** After a scan. */
  forgetHash(): void {
    this.#projectHash = undefined;
  }
}
