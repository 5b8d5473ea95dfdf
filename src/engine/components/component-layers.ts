import type { ActorLayers } from '../actors/actor-commands.js';
import { ComponentRequests } from './component-requests.js';
import { Components } from './components.js';
import { ExtensionHandlers } from './extension-handlers.js';
import { Extensions } from './extensions.js';
import { InitStates } from './init-states.js';
import { Receivers } from './receivers.js';

export interface ComponentLayers extends ActorLayers {
  readonly receivers: Receivers;
  readonly extensions: Extensions;
  readonly handlers: ExtensionHandlers;
  readonly components: Components;
  readonly requests: ComponentRequests;
  readonly initStates: InitStates;
}

/** The component manager. The order matters: a receiver gets its components before handlers hear of it. */
export function addComponentLayers<Lower extends ActorLayers>(lower: Lower): Lower & ComponentLayers {
  const { kernel, actors } = lower;
  const receivers = new Receivers(kernel, actors);
  const extensions = new Extensions(kernel, actors, receivers);
  const handlers = new ExtensionHandlers(kernel, actors, receivers);
  const components = new Components(kernel, actors, extensions);
  const requests = new ComponentRequests(kernel, actors, receivers, extensions, components);
  return {
    ...lower,
    receivers,
    extensions,
    handlers,
    components,
    requests,
    initStates: new InitStates(kernel, actors, components),
  };
}
