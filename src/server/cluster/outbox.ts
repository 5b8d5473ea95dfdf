import { together, type ControlEdit, type ControlLog, type Rider } from '../events/control-log.js';

/** Keys whose news the other processes have yet to hear. It goes with the next commit, as it stands then. */
export class Outbox {
  /** A key that is added again while its news is being stored must stay. */
  readonly #marks = new Map<string, object>();
  readonly #rider: Rider = () => this.#load();

  constructor(
    private readonly controlLog: ControlLog,
    private readonly describe: (keys: readonly string[]) => ControlEdit,
  ) {}

  add(key: string): void {
    this.#marks.set(key, {});
    this.controlLog.carry(this.#rider);
  }

  clear(): void {
    this.#marks.clear();
  }

  #load(): ReturnType<Rider> {
    if (this.#marks.size === 0) return undefined;
    const marks = new Map(this.#marks);
    const forget = (): void =>
      marks.forEach((mark, key) => this.#marks.get(key) === mark && this.#marks.delete(key));
    const edit = this.describe([...marks.keys()]);
    if (edit.notices?.length) return together({ apply: forget }, edit);
    forget();
    return undefined;
  }
}
