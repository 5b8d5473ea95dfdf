import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addClaims, claimsToUndo, outlive } from './claims.js';

/** One feature's target, under windows that open and close. */
class Windows {
  state = 'Registered';
  revision = 0;
  open = new Map();

  set(state) {
    if (state !== this.state) [this.state, this.revision] = [state, this.revision + 1];
  }

  start(id, state) {
    const [before, beforeRevision] = [{ targetState: this.state, scope: null }, this.revision];
    this.set(state);
    this.open.set(
      id,
      addClaims(
        this.open.get(id) ?? [],
        [{ feature: 'F', before, beforeRevision, revision: this.revision }],
        [...this.open.values()].flat(),
      ),
    );
  }

  end(id) {
    const ended = this.open.get(id);
    this.open.delete(id);
    const others = [...this.open.values()].flat();
    const undone = claimsToUndo(ended, others, () => this.revision);

    for (const { before } of undone) this.set(before.targetState);
    const restored = new Map(undone.map(({ feature }) => [feature, this.revision]));
    for (const [other, claims] of this.open)
      this.open.set(
        other,
        claims.map((claim) => outlive(claim, others, ended, restored)),
      );
  }
}

describe('windows on one feature', () => {
  it('go back past their own preload', () => {
    const windows = new Windows();
    windows.start('a', 'Loaded');
    windows.start('a', 'Active');
    windows.end('a');
    expect(windows.state).toBe('Registered');
  });

  it('leave a target that someone has moved, even away and back', () => {
    const windows = new Windows();
    windows.start('a', 'Active');
    windows.set('Loaded');
    windows.set('Active');
    windows.end('a');
    expect(windows.state).toBe('Active');
  });

  it('show the newest that is open, however they overlap, and leave nothing behind', () => {
    const moves = fc.array(fc.tuple(fc.nat(3), fc.constantFrom('Registered', 'Loaded', 'Active')), {
      maxLength: 14,
      size: 'max',
    });
    fc.assert(
      fc.property(moves, (all) => {
        const [windows, model] = [new Windows(), new Map()];
        for (const [id, state] of all) {
          if (model.delete(id)) windows.end(id);
          else windows.start(id, model.set(id, state).get(id));
          expect(windows.state).toBe([...model.values()].at(-1) ?? 'Registered');
        }
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
