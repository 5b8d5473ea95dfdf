import type { Prediction, Predictor, Premises, Wish } from '../../../engine/prediction/predictor.js';
import type { Result } from '../../../engine/kernel/result.js';
import type { WorldEvent } from '../../stream-types.js';
import type { Cue, MirroredEffect, MirroredSystem } from '../mirror-types.js';
import { satisfies } from '../system-queries.js';
import { crossOff, CueLedger, endingsOf } from './cue-ledger.js';

/** A prediction that the server has neither confirmed nor refused. */
interface Pending {
  readonly owner: string;
  readonly prediction: Prediction;
}

/** The events of one predicted activation, while they come in. */
interface Verdict {
  readonly key: string;
  readonly awaited: Cue[];
}

/** One system as its player should see it: what the server has said, with the predictions on top. */
export class Forecast {
  #predictor: Predictor;
  #confirmed: MirroredSystem | undefined;
  #verdict: Verdict | undefined;
  #shown: { readonly system: MirroredSystem | undefined } | undefined;
  readonly #pending = new Map<string, Pending>();
  /** The end of each cooldown that has run out here, by handle. It stays over, whatever the clock says later. */
  readonly #lapsed = new Map<string, number | null>();
  readonly #ledger = new CueLedger();

  constructor(
    predictor: Predictor,
    private readonly play: (cue: Cue) => void,
  ) {
    this.#predictor = predictor;
  }

  get predictor(): Predictor {
    return this.#predictor;
  }

  set predictor(predictor: Predictor) {
    [this.#predictor, this.#shown] = [predictor, undefined];
  }

  get pendingCount(): number {
    return this.#pending.size;
  }

  /** The same object until something changes. */
  systemAt(time: number): MirroredSystem | undefined {
    const premises = this.#premisesAt(time);
    this.#shown ??= { system: premises && this.#predictor.project(premises) };
    return this.#shown.system;
  }

  /** It changes nothing. */
  rehearse(wish: Wish, time: number): Result<Prediction> | undefined {
    const premises = this.#premisesAt(time);
    return premises && this.#predictor.predict(premises, wish, time);
  }

  add(prediction: Prediction): void {
    const { key, cues } = prediction;
    this.#pending.set(key, { owner: this.#confirmed?.owner ?? '', prediction });
    this.#shown = undefined;
    this.#ledger.note(key, cues as Cue[]);
    for (const cue of cues) this.play(cue as Cue);
  }

  undo(key: string): void {
    const cues = this.#pending.get(key)?.prediction.cues;
    if (!cues) return;
    this.#settle(key);
    this.#ledger.noteUndone(key);
    for (const cue of endingsOf(cues as Cue[])) this.play(cue);
  }

  /** `system` is the player's, with this event applied. It is not taken up in the middle of a verdict. */
  onEvent(event: WorldEvent, system: MirroredSystem | undefined): void {
    const { type, data } = event;
    if (type === 'ability.activated' && !this.#verdict) {
      const awaited = this.#ledger.open(data.predictionKey);
      if (awaited) this.#verdict = { key: String(data.predictionKey), awaited };
    }
    const verdict = this.#verdict;
    if (!verdict) this.#confirm(system);
    if (type === 'cue' && !(verdict && crossOff(verdict.awaited, data))) this.play(data);
    if (!verdict || type !== 'prediction.confirmed' || data.predictionKey !== verdict.key) return;
    this.#inheritLapses(verdict.key, system);
    this.#verdict = undefined;
    this.#settle(verdict.key);
    this.#confirm(system);
    for (const cue of endingsOf(verdict.awaited)) this.play(cue);
  }

  /** `covered` are the keys whose activations the snapshot already holds. */
  onSnapshot(system: MirroredSystem | undefined, covered: readonly unknown[]): void {
    this.#verdict = undefined;
    for (const key of this.#pending.keys()) {
      if (!covered.includes(key)) continue;
      this.#inheritLapses(key, system);
      this.#settle(key);
    }
    this.#confirm(system);
  }

  #confirm(system: MirroredSystem | undefined): void {
    if (system === this.#confirmed) return;
    [this.#confirmed, this.#shown] = [system, undefined];
    for (const handle of this.#lapsed.keys())
      if (!system?.effects.some((effect) => effect.handle === handle)) this.#lapsed.delete(handle);
  }

  #settle(key: string): void {
    this.#pending.delete(key);
    this.#shown = undefined;
  }

  /** A cooldown that ran out before its verdict came must not come back with it. */
  #inheritLapses(key: string, system: MirroredSystem | undefined): void {
    const over = this.#pending.get(key)?.prediction.applications.filter(({ hasLapsed }) => hasLapsed) ?? [];
    for (const { spec } of over) {
      const heir = system?.effects.findLast(({ effect }) => effect === spec.effect);
      if (heir) this.#lapsed.set(heir.handle, heir.endsAt);
    }
  }

  #premisesAt(time: number): Premises | undefined {
    const system = this.#confirmed;
    if (!system) return undefined;
    const isOver = ({ tags, endsAt, stacks }: Pick<MirroredEffect, 'tags' | 'endsAt' | 'stacks'>): boolean =>
      endsAt !== null && endsAt <= time && stacks === 1 && tags.some((tag) => isCooldownTag(system, tag));
    const lapsed = new Set<string>();
    for (const effect of system.effects) {
      if (this.#lapsed.get(effect.handle) !== effect.endsAt) {
        if (!isOver(effect)) continue;
        this.#lapsed.set(effect.handle, effect.endsAt);
        this.#shown = undefined;
      }
      lapsed.add(effect.handle);
    }
    const predictions = [...this.#pending.values()]
      .filter(({ owner }) => owner === system.owner)
      .map(({ prediction }) => prediction);
    for (const application of predictions.flatMap(({ applications }) => applications)) {
      if (application.hasLapsed || !isOver(application)) continue;
      application.hasLapsed = true;
      this.#shown = undefined;
    }
    return { system, lapsed, predictions };
  }
}

function isCooldownTag({ abilities }: MirroredSystem, tag: string): boolean {
  return abilities.some(({ cooldownTags }) => cooldownTags.some((each) => satisfies(tag, each)));
}
