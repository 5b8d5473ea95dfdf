import { basename } from 'node:path';
import { quote, warningOf } from '../../engine/kernel/findings.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { didYouMean, foldName } from '../../engine/kernel/names.js';
import type { Report } from '../diagnostics.js';
import { findInAnyCase, resolveWritten } from '../files/named-path.js';
import {
  filesMatching,
  foldersNamed,
  isFolder,
  type Entry,
  type ProjectFolder,
} from '../files/project-folder.js';
import { listOf, parseIni, unquote, type IniLine } from '../formats/ini.js';
import type { SubsystemSettings } from '../types.js';
import { DescriptorFields } from './descriptor-fields.js';

export interface ProjectSettings {
  readonly subsystem: SubsystemSettings;
  /** What `EnabledPlugins` and the `.uproject` say of a plugin, where they say anything. */
  readonly enabled: NameMap<boolean>;
  readonly pluginRoots: readonly string[];
  /** The lines of `DefaultGame.ini` that name a plugin. */
  readonly pluginLines: readonly SettingLine[];
}

type SettingLine = IniLine & { readonly file: string };

// A suggestion scans every name.
const MOST_NAMES_TO_MATCH = 50;
const SUBSYSTEM_SECTION = foldName('/Script/GameFeatures.GameFeaturesSubsystemSettings');

/** Reads the `.uproject` and `DefaultGame.ini`, given the entries of the project's folder. */
export function readProjectSettings(
  project: ProjectFolder,
  entries: readonly Entry[],
  report: Report,
): ProjectSettings {
  const fields = readProjectFile(project, entries, report);
  const lines = readSubsystemLines(project, entries, report);
  const subsystem = subsystemSettingsOf(lines);
  const enabled = new NameMap<boolean>();
  for (const [name, entry] of fields?.plugins() ?? []) {
    const flag = entry.flag('Enabled');
    if (flag !== undefined) enabled.set(name, flag);
  }
  for (const name of subsystem.enabledPlugins) enabled.set(name, true);

  const own = foldersNamed(entries, 'Plugins').map(({ path }) => path);
  const additional = (fields?.texts('AdditionalPluginDirectories') ?? []).flatMap((written) => {
    const found = findInAnyCase(project, project.root, resolveWritten(project.root, written));
    if (found.ok && isFolder(found.value)) return [found.value];
    fields?.warn('missing_folder', `There is no folder ${quote(written)}.`, 'AdditionalPluginDirectories');
    return [];
  });
  // A watcher needs to know where `Plugins` would be, even before there is one.
  const roots = [...(own.length > 0 ? own : [resolveWritten(project.root, 'Plugins')]), ...additional];
  const pluginLines = ['EnabledPlugins', 'DisabledPlugins'].flatMap((key) => listOf(lines, key, unquote));
  return { subsystem, enabled, pluginRoots: [...new Set(roots)], pluginLines };
}

/** A mistyped `DisabledPlugins` would leave its feature running. Any other unknown name may be a bundle's. */
export function warnOfNearMisses(
  { pluginLines }: ProjectSettings,
  plugins: readonly string[],
  report: Report,
): void {
  const known = new Set(plugins.map(foldName));
  const unknown = pluginLines.filter(({ value }) => unquote(value) && !known.has(foldName(unquote(value))));
  for (const { value, file, line } of unknown.slice(0, MOST_NAMES_TO_MATCH)) {
    const name = unquote(value);
    const hint = didYouMean(name, plugins);
    if (hint)
      report({
        ...warningOf('unknown_reference', `The project has no plugin ${quote(name)}.${hint}`),
        file,
        line,
      });
  }
}

function readProjectFile(
  project: ProjectFolder,
  entries: readonly Entry[],
  report: Report,
): DescriptorFields | undefined {
  const files = filesMatching(entries, /\.uproject$/i);
  const namesake = foldName(`${basename(project.root)}.uproject`);
  const chosen = files.find(({ name }) => foldName(name) === namesake) ?? files[0];
  if (chosen === undefined) return undefined;
  for (const { name } of files.filter((file) => file !== chosen)) {
    report({
      ...warningOf('ignored_file', `This file is ignored: ${chosen.name} is the project's.`),
      file: name,
    });
  }
  return DescriptorFields.read(project, chosen.path, report);
}

function readSubsystemLines(
  project: ProjectFolder,
  entries: readonly Entry[],
  report: Report,
): SettingLine[] {
  return filesMatching(project.listInside(entries, 'Config', report), /^DefaultGame\.ini$/i)
    .flatMap(({ path }) => {
      const file = project.nameOf(path);
      const text = project.readText(path);
      if (!text.ok) report(text.error);
      return text.ok ? parseIni(text.value).map((line) => ({ ...line, file })) : [];
    })
    .filter(({ section }) => foldName(section) === SUBSYSTEM_SECTION);
}

function subsystemSettingsOf(lines: readonly IniLine[]): SubsystemSettings {
  const names = (key: string): string[] => [
    ...new Set(listOf(lines, key, unquote).flatMap(({ value }) => unquote(value) || [])),
  ];
  return {
    enabledPlugins: names('EnabledPlugins'),
    disabledPlugins: names('DisabledPlugins'),
    additionalPluginMetadataKeys: names('AdditionalPluginMetadataKeys'),
  };
}
