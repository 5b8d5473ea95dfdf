import { ClassTree, type ClassDefinition, type Lineage } from '../kernel/class-tree.js';
import { reference } from '../kernel/markers.js';
import type { WorldContent } from '../kernel/world-content.js';

export const ACTOR_CLASSES = 'actorClasses';
export const ROOT_ACTOR_CLASS = 'Actor';

export const actorClassTree = new ClassTree(ACTOR_CLASSES, {
  Actor: null,
  Pawn: 'Actor',
  Character: 'Pawn',
  Controller: 'Actor',
  PlayerController: 'Controller',
  AIController: 'Controller',
  PlayerState: 'Actor',
  GameState: 'Actor',
  GameMode: 'Actor',
  HUD: 'Actor',
});

/** This layer's part of an actor class. Higher layers add theirs, and read them from its lineage. */
export const actorClassFields = {
  extends: reference(ACTOR_CLASSES)
    .prefault(ROOT_ACTOR_CLASS)
    .describe('Its parent, from which it inherits everything.'),
};

export function actorLineage<Fields = unknown>(
  content: WorldContent,
  name: string,
): Lineage<ClassDefinition & Fields> {
  return actorClassTree.lineage(content, name) as Lineage<ClassDefinition & Fields>;
}
