import type { Command } from 'commander';
import type { Feature } from '../../client/index.js';
import { clientCommand, show, withApi, type ClientFlags } from '../remote/client-command.js';
import { examples, formatFields } from '../text.js';

export function showCommand(): Command {
  return clientCommand('show', 'show a feature: its state, what it needs, who holds it, and its errors')
    .argument('<name>', 'the feature')
    .addHelpText('after', examples('features show Winter'))
    .action((name: string, flags: ClientFlags) =>
      withApi(flags, async (api) => show(flags, await api.getFeature({ name }), formatFeature)),
    );
}

function formatFeature(feature: Feature): string {
  const { error, scope, killSwitch } = feature;
  return formatFields({
    Feature: feature.name,
    Description: feature.description,
    Version: feature.version,
    URL: feature.url,
    State: feature.state,
    Target: feature.targetState,
    Scope: scope && JSON.stringify(scope),
    Killed:
      killSwitch && `by ${killSwitch.by} at ${killSwitch.at}${killSwitch.unload ? ', with unload' : ''}`,
    Denied: feature.deniedReason,
    Error: error && `${error.message} (${error.code})`.split('\n'),
    Needs: feature.dependencies.map(
      ({ name, activate, optional }) =>
        `${name}${activate ? ' (activate)' : ''}${optional ? ' (optional)' : ''}`,
    ),
    'Held by': feature.holders.map(({ kind, name, state }) => `${kind} ${name}, at ${state}`),
    Pausers: feature.pausers.map(({ tag, timeoutSeconds }) => `${tag}, for at most ${timeoutSeconds} s`),
    Actions: feature.actions.map(({ type }) => type).join(', '),
    'Failed in': feature.worldErrors.map(({ world, error }) => `${world}: ${error.message}`),
    Warnings: feature.warnings,
  });
}
