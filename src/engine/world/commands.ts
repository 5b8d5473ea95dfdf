/** Everything that can be asked of a world. A new command or query is one line here. */
import * as abilities from '../abilities/ability-commands.js';
import { sendInput } from '../abilities/input.js';
import { moveActor } from '../abilities/steering.js';
import { sendTargetData } from '../abilities/target-data.js';
import { getRegistryRow, listRegistryRows } from '../actions/data-registries.js';
import { listCues } from '../actions/list-cues.js';
import { setExperience } from '../actions/set-experience.js';
import { destroyActor, getActor, listActors } from '../actors/actor-commands.js';
import * as systems from '../attributes/system-commands.js';
import * as components from '../components/component-commands.js';
import * as initStates from '../components/init-state-commands.js';
import { getAttribute, setAttribute } from '../effects/attribute-commands.js';
import * as effects from '../effects/effect-commands.js';
import type { Command, Query } from '../kernel/command.js';
import { OperationTable } from '../kernel/operation-table.js';
import { addPlayer, admitPlayer } from '../players/joining.js';
import * as requests from '../targeting/request-commands.js';
import * as targets from '../targeting/target-commands.js';
import { spawnActor, updateActor } from './actor-definitions.js';
import { readAsPlayer, runAsPlayer } from './as-player.js';
import { listCheats, runCheat, type CommandRunner } from './cheats.js';
import type { WorldLayers } from './layers.js';
import { step } from './step.js';
import {
  getDefinitions,
  getScene,
  getSnapshot,
  getTime,
  getWorld,
  listUsableFeatures,
} from './world-queries.js';

export const COMMANDS = new OperationTable<Command<WorldLayers & CommandRunner>>([
  step,
  setExperience,
  runCheat,
  spawnActor,
  updateActor,
  destroyActor,
  components.updateComponent,
  components.addReceiver,
  components.removeReceiver,
  components.sendExtensionEvent,
  components.addComponentRequest,
  components.releaseComponentRequest,
  components.addExtensionHandler,
  components.releaseExtensionHandler,
  initStates.setInitState,
  initStates.removeInitState,
  initStates.addInitState,
  setAttribute,
  systems.addTag,
  systems.removeTag,
  systems.sendGameplayEvent,
  effects.applyEffect,
  effects.removeEffect,
  effects.removeEffects,
  abilities.grantAbility,
  abilities.revokeAbility,
  abilities.activateAbility,
  abilities.cancelAbility,
  sendInput,
  sendTargetData,
  moveActor,
  requests.requestTargets,
  requests.releaseTargetingRequest,
  targets.setTargetTracker,
  targets.removeTargetTracker,
  targets.setTargetOverride,
  targets.removeTargetOverride,
  addPlayer,
  admitPlayer,
  runAsPlayer,
]);

/** Those that cheats and a project's code may run. */
export const NESTABLE_COMMANDS = new OperationTable(
  COMMANDS.all.filter(({ isLong, onlyForOperators }) => !isLong && !onlyForOperators),
);

export const QUERIES = new OperationTable<Query<WorldLayers>>([
  getWorld,
  getScene,
  getSnapshot,
  getActor,
  listActors,
  components.getComponentRequest,
  components.listComponentRequests,
  components.listExtensionHandlers,
  initStates.getInitStates,
  initStates.listInitStates,
  listRegistryRows,
  getRegistryRow,
  listCheats,
  systems.getAbilitySystem,
  systems.queryTags,
  getAttribute,
  abilities.canActivateAbility,
  listCues,
  requests.getTargetingRequest,
  targets.getTarget,
  getTime,
  getDefinitions,
  listUsableFeatures,
  readAsPlayer,
]);
