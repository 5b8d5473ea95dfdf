import type { Command } from 'commander';
import type { Input, Plan } from '../../client/index.js';
import { BUILT_IN_STATES } from '../../engine/features/states.js';
import { oneOf } from '../options.js';
import { show, withApi } from '../remote/client-command.js';
import { examples } from '../text.js';
import { changeCommand, conclude, formatPlan, requireSound, type ChangeFlags } from './change.js';
import { requestUntilSettled } from './settle.js';

const RAISES = {
  activate: 'raise the target to Active, with all that it needs',
  load: 'raise the target to at least Loaded',
  register: 'raise the target to at least Registered',
} as const;

const LOWERINGS = {
  deactivate: 'lower the target to at most Loaded',
  unload: 'lower the target to at most Installed',
  release: 'lower the target to at most StatusKnown',
  terminate: 'lower the target to Terminal',
  cancel: 'stop a moving feature at its next destination state',
} as const;

type Verb = keyof typeof RAISES | keyof typeof LOWERINGS;
type MoveFlags = ChangeFlags & { readonly keepRegistered?: true };

/** The commands that each are one state request. */
export function moveCommands(): Command[] {
  const verbs = Object.entries({ ...RAISES, ...LOWERINGS }).map(([verb, description]) => {
    const command = changeCommand(verb, description);
    if (verb === 'unload') command.option('--keep-registered', 'stop at Registered');
    const rehearsal = verb in RAISES ? 'Winter --dry-run' : 'Weather --cascade --dry-run';
    return command
      .addHelpText(
        'after',
        examples(
          `features ${verb} Winter --reason "As planned" --wait-fleet`,
          `features ${verb} ${rehearsal}`,
        ),
      )
      .action((name: string, flags: MoveFlags) =>
        move(verb as Verb, { name, keepRegistered: flags.keepRegistered }, flags),
      );
  });
  const set = changeCommand('set', 'set the target, whether that raises or lowers it')
    .argument('<state>', BUILT_IN_STATES.join(', '), oneOf(BUILT_IN_STATES))
    .addHelpText('after', examples('features set Winter Loaded', 'features set Weather Registered --cascade'))
    .action((name: string, targetState: string, flags: MoveFlags) =>
      move('setTargetState', { name, targetState }, flags),
    );
  return [...verbs, set];
}

function move(
  route: Verb | 'setTargetState',
  fields: { name: string; targetState?: string; keepRegistered?: true },
  flags: ChangeFlags,
): Promise<void> {
  // A raise takes its dependencies along in any case, and its route has no such field.
  const cascade = route in RAISES ? undefined : flags.cascade;
  const input = { ...fields, cascade, reason: flags.reason } as Input<typeof route>;
  return withApi(flags, async (api) => {
    if (flags.dryRun)
      return show(flags, (await api.request(route, { ...input, dryRun: true })).data as Plan, formatPlan);
    const feature = await requestUntilSettled(api, fields.name, flags, (wait, options) =>
      api.request(route, { ...input, wait }, options),
    );
    requireSound(feature, flags);
    await conclude(api, feature, flags);
  });
}
