import { useLive, type Live } from '../live/use-live.js';

export type Names = Readonly<Record<'actorClasses' | 'effects' | 'targetingPresets', string[]>>;

/** The names of what can be used in a world now. */
export function useDefinitions(world: string): Live<Names> {
  return useLive({
    key: `definitions ${world}`,
    read: async (client, options) => {
      const { actorClasses, effects, targetingPresets } = await client.getDefinitions({ world }, options);
      return {
        actorClasses: Object.keys(actorClasses).sort(),
        effects: Object.keys(effects).sort(),
        targetingPresets: Object.keys(targetingPresets).sort(),
      };
    },
    on: ['feature.', 'project.'],
    restMs: 1000,
  });
}
