import type { ContentLimits } from './types.js';

export const DEFAULT_CONTENT_LIMITS: ContentLimits = {
  maxFileBytes: 16 * 1024 * 1024,
  maxYamlAliases: 100_000,
  maxJsonDepth: 64,
  hookTimeoutSeconds: 30,
};
