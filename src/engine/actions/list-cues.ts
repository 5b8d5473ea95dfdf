import * as z from 'zod';
import { cueSourcesOf, type CueSource } from '../abilities/cue-sources.js';
import { defineQuery } from '../kernel/command.js';
import { pageBy, pageFields } from '../kernel/paging.js';
import { succeed } from '../kernel/result.js';
import { satisfies } from '../tags/tag-query.js';
import type { ActionLayers } from './action-type.js';

/** Every cue that something usable here fires, or that something here handles. */
export const listCues = defineQuery({
  type: 'listCues',
  schema: z.strictObject(pageFields),
  run({ kernel, entries }: ActionLayers, page) {
    const sources = cueSourcesOf(kernel.content).filter(({ feature }) =>
      kernel.definitions.isUsable(feature),
    );
    const handlers = entries.ofWorld('gameplayCues');
    const tags = new Set([...sources.map(({ tag }) => tag), ...handlers.map(({ tag }) => String(tag))]);
    const describeSource = ({ kind, name, feature }: CueSource): object => ({ kind, name, feature });
    const describe = (tag: string): object => ({
      tag,
      firedBy: sources.filter((source) => source.tag === tag).map(describeSource),
      handledBy: handlers.filter((handler) => satisfies(tag, String(handler.tag))),
    });
    return succeed(pageBy(tags, (tag) => tag, page, describe));
  },
});
