import type { Command } from 'commander';
import type { Api, Plan } from '../../client/index.js';
import { isAbove, isDestination } from '../../engine/features/states.js';
import { show, withApi } from '../remote/client-command.js';
import { examples } from '../text.js';
import {
  changeCommand,
  conclude,
  formatPlan,
  requireSound,
  waitingCommand,
  type ChangeFlags,
} from './change.js';
import { requestUntilSettled } from './settle.js';

// The server insists on a reason, and an emergency is no time to be sent back for one.
const NO_REASON = 'no reason was given';

export function killCommand(): Command {
  return changeCommand('kill', 'switch a feature off everywhere, with all that need it, until it is lifted')
    .option('--unload', 'tell agents Installed, not Loaded')
    .addHelpText(
      'after',
      examples(
        'features kill Winter --reason "Snowballs crash the servers" --wait-fleet',
        'features lift Winter',
      ),
    )
    .action((name: string, flags: ChangeFlags & { readonly unload?: true }) =>
      withApi(flags, async (api) => {
        if (flags.dryRun) return show(flags, await planKill(api, name), formatPlan);
        const input = { name, reason: flags.reason || NO_REASON, unload: flags.unload };
        const feature = await requestUntilSettled(api, name, flags, (wait, options) =>
          api.request('putKillSwitch', { ...input, wait }, options),
        );
        await conclude(api, feature, flags);
      }),
    );
}

export function liftCommand(): Command {
  return waitingCommand('lift', 'lift a kill switch, so that the feature climbs back to its target')
    .addHelpText('after', examples('features lift Winter --wait-fleet'))
    .action((name: string, flags: ChangeFlags) =>
      withApi(flags, async (api) => {
        // Lifting answers with nothing, so the feature is read after it.
        const feature = await requestUntilSettled(api, name, flags, async (wait, options) => {
          await api.deleteKillSwitch({ name, wait }, options);
          const answer = await api.request('getFeature', { name });
          const { state } = answer.data;
          return { ...answer, status: isDestination(state) || state.startsWith('Error') ? 200 : 202 };
        });
        requireSound(feature, flags);
        await conclude(api, feature, flags);
      }),
    );
}

/** The route has no dry run. This lists what would be denied. */
async function planKill(api: Api, given: string): Promise<Plan> {
  const [{ name }, features] = await Promise.all([api.getFeature({ name: given }), api.all('listFeatures')]);
  const denied = new Set([name]);
  for (const cause of denied)
    for (const feature of features)
      if (feature.dependencies.some((need) => need.name === cause && !need.optional))
        denied.add(feature.name);
  const plan = Array.from(denied)
    .reverse()
    .flatMap((each) => features.filter((feature) => feature.name === each))
    .filter(({ state }) => !isDestination(state) || isAbove(state, 'Installed'))
    .map(({ name: feature, state }) => ({ feature, from: state, to: 'Installed' as const }));
  return { plan };
}
