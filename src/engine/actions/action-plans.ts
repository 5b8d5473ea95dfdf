import { digest } from '../kernel/digest.js';
import type { WorldSettings } from '../kernel/header.js';
import type { TypedEntry } from '../kernel/markers.js';
import type { WorldContent } from '../kernel/world-content.js';
import { ACTIONS, type ActionParams, type ActionType } from './action-type.js';
import { findExperience } from './experiences.js';

export interface Sides {
  readonly client: boolean;
  readonly server: boolean;
}

export interface PlannedPart {
  readonly type: string;
  readonly part: ActionParams;
  /** Equal for equal parts, so that what is already in a world is never applied again. */
  readonly fingerprint: string;
  readonly claim: string | undefined;
}

/** The parts of each action, in order. It is the same object until the content changes. */
export type ActionPlan = readonly (readonly PlannedPart[])[];

export interface Applicant {
  readonly kind: 'feature' | 'experience';
  readonly name: string;
}

export function sidesOf(netMode: WorldSettings['netMode'], loadingMode: Sides): Sides {
  return {
    client: loadingMode.client && netMode !== 'DedicatedServer',
    server: loadingMode.server && netMode !== 'Client',
  };
}

export function planActions(
  content: WorldContent,
  { kind, name }: Applicant,
  { client, server }: Sides,
): ActionPlan {
  return content.derive(derivePlan, JSON.stringify([kind, name, client, server]));
}

function derivePlan(content: WorldContent, key: string): ActionPlan {
  const [kind, name, client, server] = JSON.parse(key) as [Applicant['kind'], string, boolean, boolean];
  const actions =
    kind === 'experience'
      ? findExperience(content, name)?.actions
      : content.catalog
          .setOf(name)
          ?.sections.get(ACTIONS)
          ?.map(({ definition }) => definition as TypedEntry);

  return (actions ?? []).map(({ type, ...params }) => {
    const isForThisWorld = (part: ActionParams): boolean =>
      (client && params.client !== false && part.client !== false) ||
      (server && params.server !== false && part.server !== false);
    const found = content.findType<ActionType>(ACTIONS, type);
    // An action whose code is missing keeps its place, and fails when it is applied.
    const parts = found ? (found.inWorld?.parts(params) ?? []) : [params];
    return parts.filter(isForThisWorld).map((part) => ({
      type,
      part,
      fingerprint: digest([type, part]),
      claim: found?.inWorld?.claimOf?.(part),
    }));
  });
}
