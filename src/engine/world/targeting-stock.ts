/** The stock targeting tasks. A new one is one line here. */
import * as filters from '../targeting/tasks/filters.js';
import { selectAoeTask } from '../targeting/tasks/select-aoe.js';
import { selectTraceTask } from '../targeting/tasks/select-trace.js';
import { selectActorsTask, selectSourceActorTask } from '../targeting/tasks/selection.js';
import * as sorts from '../targeting/tasks/sorts.js';

export const STOCK_TARGETING_TASKS = [
  selectAoeTask,
  selectTraceTask,
  selectSourceActorTask,
  selectActorsTask,
  filters.filterActorClassTask,
  filters.filterDistanceTask,
  filters.filterTeamTask,
  filters.filterTagQueryTask,
  filters.filterObstacleTask,
  filters.filterFormulaTask,
  sorts.sortByDistanceTask,
  sorts.sortByAttributeTask,
  sorts.sortByAngleTask,
  sorts.sortByFormulaTask,
  sorts.sortByUtilityTask,
  filters.limitTask,
];
