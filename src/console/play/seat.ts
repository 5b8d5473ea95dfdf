import { createClient, isProblem, type Client, type WorldCommand } from '../../client/index.js';
import { play, type Player } from '../../client/world/prediction/index.js';
import { RETRY } from '../live/session.js';
import type { Game } from './games.js';

/** A tab that vanishes cannot leave, so its player has a lifespan. A hidden tab's timers may be a minute late. */
const LEASE_SECONDS = 120;
const RENEW_EVERY_MS = 20_000;

/** One player in a game's shared match. The console's key makes and removes it, and its own token plays it. */
export class Seat {
  readonly #renewal = setInterval(() => void this.renew(), RENEW_EVERY_MS);

  private constructor(
    private readonly host: Client,
    private readonly game: Game,
    /** Holds the player's token. */
    readonly client: Client,
    readonly player: Player,
  ) {}

  static async take(host: Client, game: Game): Promise<Seat> {
    const { world } = game;
    await openMatch(host, game);
    const id = `guest-${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36).slice(-4)}`;
    const { token, pawn } = await host.addPlayer({ world, id });
    const client = createClient({ url: host.url, key: token, retry: RETRY });
    try {
      const seat = new Seat(host, game, client, await play(client, world));
      void seat.renew();
      return seat;
    } catch (error) {
      client.close();
      await send(host, world, [pawn, id].flatMap(destroying));
      throw error;
    }
  }

  /** Also clears away the bodies of players whose lease ran out. Gives whether the player is still there. */
  async renew(): Promise<boolean> {
    const { id, mirror } = this.player;
    const abandoned = [...mirror.actors.values()].filter(
      (actor) => actor.class === this.game.pawnClass && !actor.playerState && !actor.placedBy,
    );
    return send(this.host, mirror.id, [
      { type: 'updateActor', actor: id, lifespan: LEASE_SECONDS },
      ...(this.#isCurrent ? abandoned : []).flatMap((actor) => destroying(actor.id)),
    ]);
  }

  /** Over the socket that is already open, so that it also works while the tab closes. */
  leave(): void {
    const { id, avatar, mirror } = this.player;
    const pawn = this.#isCurrent ? avatar?.id : undefined;
    clearInterval(this.#renewal);
    this.client.close();
    void send(this.host, mirror.id, [pawn, id].flatMap(destroying));
  }

  /** After a break the world may be a new one, in which a generated id names another actor. */
  get #isCurrent(): boolean {
    return this.client.connection.state === 'connected' && !this.player.mirror.isClosed;
  }
}

async function openMatch(host: Client, { world, name }: Game): Promise<void> {
  // Asking first keeps a refusal out of the browser's log, unless two tabs race.
  if ((await host.all('listWorlds')).some(({ id }) => id === world)) return;
  await host.createWorld({ id: world, experience: name, durable: false }).catch((error: unknown) => {
    if (!isProblem(error, 'already_exists')) throw error;
  });
}

function destroying(actor: string | null | undefined): WorldCommand[] {
  return actor ? [{ type: 'destroyActor', actor }] : [];
}

/** Gives whether the first command ran. What a failure leaves behind goes when its lease ends. */
function send(host: Client, world: string, commands: readonly WorldCommand[]): Promise<boolean> {
  return host.commands(world, commands).then(
    ([first]) => first?.ok === true,
    () => false,
  );
}
