import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../content/library.js';
import type { Feature } from '../../protocol/features.js';

export type Actions = Feature['actions'];

export const NO_ACTIONS: Actions = [];

/** Each feature's actions as the API shows them. They are most of its reply, and seldom change. */
@Injectable()
export class ActionLists {
  readonly #lists = new WeakMap<object, Actions>();
  readonly #texts = new WeakMap<Actions, string>();

  constructor(private readonly library: ContentLibrary) {}

  /** The same list until its files are read again. */
  of(feature: string): Actions {
    const { definitions } = this.library.contentOf(feature);
    if (!definitions) return NO_ACTIONS;
    let actions = this.#lists.get(definitions);
    if (!actions) {
      actions = this.library.actionsOf(feature).map(({ type, params }) => ({ type, ...params }));
      this.#lists.set(definitions, actions);
    }
    return actions;
  }

  jsonOf(actions: Actions): string {
    let text = this.#texts.get(actions);
    if (text === undefined) this.#texts.set(actions, (text = JSON.stringify(actions)));
    return text;
  }
}
