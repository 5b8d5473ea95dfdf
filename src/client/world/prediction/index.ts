/** `gameplane/client/prediction`: a player whose abilities show at once. It is apart because it brings the engine. */
export { play, type Aim, type Outcome, type Player, type PlayerEvents } from './player.js';
