import { addMissiles } from './missiles.js';
import { addOpponents } from './opponents.js';

export default (registry) => {
  addMissiles(registry);
  addOpponents(registry);
};
