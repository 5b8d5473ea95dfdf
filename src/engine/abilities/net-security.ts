/** What an ability's `netSecurity` forbids a player. It never binds the server. */
import type { AbilityDefinition } from './ability-definition.js';

type Secured = Pick<AbilityDefinition, 'netSecurity'>;

export function playerMayStart({ netSecurity }: Secured): boolean {
  return netSecurity === 'ClientOrServer' || netSecurity === 'ServerOnlyTermination';
}

export function playerMayCancel({ netSecurity }: Secured): boolean {
  return netSecurity === 'ClientOrServer' || netSecurity === 'ServerOnlyExecution';
}
