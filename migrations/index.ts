import { ControlPlane1798156800000 } from './1798156800000-control-plane.js';

/** Oldest first. A released migration is never edited: add another. */
export const MIGRATIONS = [ControlPlane1798156800000];
