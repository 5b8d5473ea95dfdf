import * as z from 'zod';

const TEN_YEARS_SECONDS = 3650 * 86_400;

export const timeSchema = z
  .string()
  .max(64)
  .describe('ISO 8601, such as `2030-12-01T18:00`. It needs an offset, or `timeZone` beside it.');

export const timeZoneSchema = z.string().min(1).max(64).describe('An IANA name, such as `Europe/Berlin`.');

export const spanSchema = z.number().min(0).max(TEN_YEARS_SECONDS);
