import * as z from 'zod';
import { checkVariables } from '../formulas/formula.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { typedEntry, type TypedEntry } from '../kernel/markers.js';
import type { EntryType } from '../kernel/type-registry.js';
import { bindEntry, type BoundEntry, type WorldContent } from '../kernel/world-content.js';
import type { Search } from './search.js';

export const TARGETING_TASKS = 'targetingTasks';
export const TARGETING_PRESETS = 'targetingPresets';
export const MOST_TASKS = 64;

export interface TaskType<Params = Readonly<Record<string, unknown>>> extends EntryType<Params> {
  run(params: Params, search: Search): void;
}

/** Checks the function against the schema, then forgets the fields' type: the linker upholds it from here. */
export function defineTask<Params>(type: TaskType<Params>): TaskType {
  return type as unknown as TaskType;
}

export const taskListSchema = z.array(typedEntry(TARGETING_TASKS)).max(MOST_TASKS);

interface Preset {
  readonly tasks: readonly TypedEntry[];
}

export const targetingPresetsSection: DefinitionSection<Preset> = {
  name: TARGETING_PRESETS,
  description: 'Lists of tasks that select, filter and sort actors.',
  shape: 'map',
  schema: z.strictObject({ tasks: taskListSchema }),
  check: (preset) => checkVariables(preset, { hasDistance: true }),
};

export type Tasks = readonly BoundEntry<TaskType>[];

export function bindTasks(content: WorldContent, tasks: readonly TypedEntry[]): Tasks {
  return tasks.map((task) => bindEntry<TaskType>(content, TARGETING_TASKS, task));
}

/** One whose definition is gone finds nobody. */
export function presetOf(content: WorldContent, name: string): Tasks {
  return content.derive(resolve, name);
}

function resolve(content: WorldContent, name: string): Tasks {
  return bindTasks(
    content,
    (content.catalog.find(TARGETING_PRESETS, name)?.definition as Preset | undefined)?.tasks ?? [],
  );
}
