import { Predictor } from '../../../engine/prediction/predictor.js';
import type { Using } from '../../api.js';
import type { Client } from '../../client.js';
import { ProblemError } from '../../errors.js';
import { randomId } from '../../retry.js';
import type { Input, WorldCommand } from '../../route-types.js';
import { sleep } from '../../signals.js';
import type { WorldEvent } from '../../stream-types.js';
import { Listeners, type StopListening } from '../listeners.js';
import type { Cue, MirroredActor, MirroredSystem } from '../mirror-types.js';
import { mirrorWorld, type Mirror, type MirrorOptions } from '../mirror.js';
import { cooldownAt, grantOf } from '../system-queries.js';
import { Forecast } from './forecast.js';
import { Steering } from './steering.js';

type PlayerClient = Using<Client, 'send' | 'subscribe' | 'commands' | 'getDefinitions'>;

/** Fewer than a snapshot remembers the keys of. */
const MOST_PENDING = 32;
const COMMAND_TIMEOUT_MS = 5000;

export type Aim = Pick<Input<'activateAbility'>, 'targets' | 'location'>;

type Move = Pick<Input<'moveActor'>, 'direction' | 'rotation'>;

export type Outcome =
  | { readonly ok: true }
  | {
      readonly ok: false;
      /** A check, such as `Cooldown`; a problem's code; or `no_answer`, when the command may yet have run. */
      readonly reason: string;
      readonly detail: string;
    };

export interface PlayerEvents {
  /** The mirror or a prediction changed. A cooldown that runs out is not announced. */
  change: void;
  /** Every cue in the world, once: a predicted one at once, and not again when the server sends it. */
  cue: Cue;
}

const ACCEPTED: Outcome = { ok: true };

/** Joins a world with the player token that the client was made with. */
export async function play(
  client: PlayerClient,
  world: string,
  options: MirrorOptions = {},
): Promise<Player> {
  const mirror = await mirrorWorld(client, world, options);
  try {
    if (!mirror.player)
      throw new TypeError('Playing needs a player token as the key. With a key, use mirrorWorld.');
    const player = new Player(client, mirror);
    await Promise.all([player.loadDefinitions(), mirror.sync()]);
    return player;
  } catch (error) {
    mirror.close();
    throw error;
  }
}

/** One player's controls. No method rejects: a refusal, or a silence, is an `Outcome`. */
export class Player {
  /** Rises with each `change`. */
  version = 0;
  readonly #listeners = new Listeners<PlayerEvents>();
  readonly #forecast = new Forecast(new Predictor(), (cue) => this.#listeners.tell('cue', cue));
  readonly #steering = new Steering<Move & { readonly avatar: string }>(({ avatar: _avatar, ...move }) =>
    this.#run({ type: 'moveActor', actor: this.id, ...move }),
  );
  #definitionsTurn = 0;
  #areDefinitionsStale = false;

  constructor(
    private readonly client: PlayerClient,
    /** The world as the server has told it, with no prediction. */
    readonly mirror: Mirror,
  ) {
    this.#forecast.onSnapshot(this.#confirmedSystem(), []);
    mirror.on('event', (event) => this.#onEvent(event));
    mirror.on('snapshot', ({ player }) => {
      this.#forecast.onSnapshot(this.#confirmedSystem(), player?.confirmedPredictions ?? []);
      this.#areDefinitionsStale = true;
    });
    mirror.on('change', () => {
      if (this.#areDefinitionsStale && !mirror.isClosed)
        this.loadDefinitions().catch(() => (this.#areDefinitionsStale = true));
      this.#announce();
    });
  }

  /** Of the actor that its token was made for. */
  get id(): string {
    return this.mirror.player?.id ?? '';
  }

  /** Its body, while it has one. */
  get avatar(): MirroredActor | undefined {
    return this.mirror.actors.get(this.mirror.player?.avatar ?? '');
  }

  /** Its ability system, with predictions. Draw this one, and read it anew for each frame. */
  get system(): MirroredSystem | undefined {
    return this.#forecast.systemAt(this.#now);
  }

  /** Activations that are shown and not yet confirmed. */
  get pendingCount(): number {
    return this.#forecast.pendingCount;
  }

  /** The seconds until it may be sent again: 0 when it is ready, and null when no end can be seen. */
  cooldownOf(ability: string): number | null {
    const now = this.#now;
    return cooldownAt(this.#forecast.systemAt(now), ability, now);
  }

  /** Whether `activate` would go ahead now. What it cannot predict, it leaves to the server. */
  canActivate(ability: string): Outcome {
    const tried = this.#forecast.rehearse({ ability, key: '' }, this.#now);
    return tried && !tried.ok && tried.error.code === 'activation_refused'
      ? refusedBy(tried.error)
      : ACCEPTED;
  }

  /** The prediction shows before this returns. One that is refused here is not sent. */
  activate(ability: string, aim: Aim = {}): Promise<Outcome> {
    const key = randomId();
    const command = { type: 'activateAbility', actor: this.#actorFor(ability), ability, ...aim } as const;
    const execution = this.#forecast.predictor.netExecutionOf(grantOf(this.system, ability)?.ability ?? '');
    if (execution !== 'LocalPredicted' && execution !== 'LocalOnly') return this.#attempt(command);

    const origin = this.avatar && this.mirror.locationOf(this.avatar);
    const ownerClass = this.mirror.actors.get(this.system?.owner ?? '')?.class;
    const tried = this.#forecast.rehearse({ ability, key, ...aim, origin, ownerClass }, this.#now);
    if (!tried) return this.#attempt(command);
    if (!tried.ok) return Promise.resolve(refusedBy(tried.error));
    if (this.pendingCount >= MOST_PENDING)
      return Promise.resolve(
        refusedBy({ code: 'rate_limited', detail: `${MOST_PENDING} activations have no answer yet.` }),
      );
    // Sent first, so that a listener which activates something else cannot overtake it.
    const sent = execution === 'LocalOnly' ? undefined : this.#attempt({ ...command, predictionKey: key });
    this.#forecast.add(tried.value);
    if (!sent) this.#forecast.undo(key);
    this.#announce();
    return (sent ?? Promise.resolve(ACCEPTED)).then((outcome) => {
      if (outcome.ok) return outcome;
      this.#forecast.undo(key);
      this.#announce();
      return outcome;
    });
  }

  /** Activates the abilities that were granted with this input. If one of them is running, the press goes to it. */
  async press(input: string, aim: Aim = {}): Promise<Outcome> {
    const bound =
      this.system?.abilities.filter((grant) => grant.input?.toLowerCase() === input.toLowerCase()) ?? [];
    const awaitsPress = bound.some(
      ({ ability, activations }) => activations.length > 0 && this.#forecast.predictor.mayAwaitPress(ability),
    );
    if (bound.length === 0 || awaitsPress) return this.sendInput('Press', input);
    const outcomes = await Promise.all(bound.map(({ ability }) => this.activate(ability, aim)));
    return outcomes.find(({ ok }) => ok) ?? outcomes[0] ?? ACCEPTED;
  }

  release(input: string): Promise<Outcome> {
    return this.sendInput('Release', input);
  }

  /** As it is, with no prediction. */
  sendInput(action: 'Press' | 'Release' | 'Confirm' | 'Cancel', input?: string): Promise<Outcome> {
    return this.#attempt({ type: 'sendInput', actor: this.#actorFor(), action, input });
  }

  sendTargetData(ability: string, aim: Aim): Promise<Outcome> {
    return this.#attempt({ type: 'sendTargetData', actor: this.#actorFor(ability), ability, ...aim });
  }

  cancel(ability: string): Promise<Outcome> {
    return this.#attempt({ type: 'cancelAbility', actor: this.#actorFor(ability), ability });
  }

  /** A zero direction stops. Call it for each frame: only changes are sent, about thirty a second at most. */
  move(direction: Move['direction'], rotation?: Move['rotation']): void {
    const { avatar } = this;
    if (avatar)
      this.#steering.want({
        avatar: avatar.id,
        direction: { ...direction },
        rotation: rotation && { ...rotation },
      });
  }

  on<Name extends keyof PlayerEvents>(
    name: Name,
    listener: (value: PlayerEvents[Name]) => void,
  ): StopListening {
    return this.#listeners.add(name, listener);
  }

  /** `on('change')`, in the form that React's `useSyncExternalStore` takes, with `version` as the snapshot. */
  readonly listen = (listener: () => void): StopListening => this.on('change', listener);

  /** It does this by itself whenever the world's features change. */
  async loadDefinitions(): Promise<void> {
    const turn = (this.#definitionsTurn += 1);
    this.#areDefinitionsStale = false;
    const definitions = await this.client.getDefinitions({ world: this.mirror.id });
    if (turn === this.#definitionsTurn) this.#forecast.predictor = new Predictor(definitions);
  }

  close(): void {
    this.mirror.close();
  }

  get #now(): number {
    return this.mirror.clock.onArrival;
  }

  #confirmedSystem(): MirroredSystem | undefined {
    return this.mirror.systemOf(this.mirror.player?.avatar) ?? this.mirror.systemOf(this.id);
  }

  /** The avatar may have a system of its own, beside its player state's. */
  #actorFor(ability?: string): string {
    const system = this.#confirmedSystem();
    const isOnAvatar =
      system && system.owner === this.avatar?.id && (ability === undefined || grantOf(system, ability));
    return isOnAvatar ? system.owner : this.id;
  }

  #onEvent(event: WorldEvent): void {
    this.#areDefinitionsStale ||= event.type.startsWith('feature.') || event.type.startsWith('experience.');
    this.#forecast.onEvent(event, this.#confirmedSystem());
  }

  /** It is sent again after a break, in its place. A refusal is not retried, as it would overtake later commands. */
  async #run(command: WorldCommand): Promise<void> {
    if (this.mirror.isClosed) throw this.mirror.error ?? new Error('The player was closed.');
    const options = { timeoutMs: COMMAND_TIMEOUT_MS, retry: { attempts: 1 } };
    const [result] = await this.client.commands(this.mirror.id, [command], options);
    if (result && !result.ok) throw new ProblemError(result.error);
  }

  #attempt(command: WorldCommand): Promise<Outcome> {
    return this.#run(command).then(
      // Its events came first, but may be a few promises behind on their way into the mirror.
      () => sleep(0).then(() => ACCEPTED),
      (error: Error) =>
        refusedBy(
          error instanceof ProblemError ? error.problem : { code: 'no_answer', detail: error.message },
        ),
    );
  }

  #announce(): void {
    this.version += 1;
    this.#listeners.tell('change', undefined);
  }
}

function refusedBy({ code, detail, reason }: { code: string; detail: string; reason?: unknown }): Outcome {
  return { ok: false, reason: typeof reason === 'string' ? reason : code, detail };
}
