import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FeatureGraph } from './graph.js';
import { FeatureMachines } from './machines.js';
import { ABANDONED, BUNDLE_UNAVAILABLE, hasWork } from './transitions.js';

const BROKEN = { code: 'broken', message: 'It broke.' };

/** The bundle Pack, and Mode, which needs it. */
class Host {
  machines = new FeatureMachines();
  working = new Map();
  steps = [];

  constructor(target = 'StatusKnown') {
    const dependencies = [{ name: 'Pack', activate: true, optional: false }];
    this.machines.setGraph(
      new FeatureGraph([
        { name: 'Pack', dependencies: [], isBundle: true },
        { name: 'Mode', dependencies },
      ]),
    );
    this.ask('Pack', target);
  }

  ask(name, target) {
    this.machines.setTarget(name, target);
    this.machines.retry(name, target);
    this.advance();
    return this;
  }

  advance() {
    for (const { feature, to } of this.machines.advance()) {
      if (feature === 'Pack') this.steps.push(to);
      if (hasWork(to)) this.working.set(feature, to);
    }
  }

  finish(name, failure) {
    const isUnwanted = this.working.get(name) === 'Downloading' && !this.machines.status(name).isAskedToRise;
    if (this.working.delete(name)) this.machines.finishWork(name, isUnwanted ? ABANDONED : failure);
    this.advance();
  }

  /** Gives the states that Pack has entered since the last call. */
  settle(failures = {}) {
    for (let budget = 100; this.working.size > 0; budget -= 1) {
      if (budget === 0) throw new Error('The machines do not settle');
      const [[name, state]] = this.working;
      this.finish(name, failures[state]);
    }
    if (!this.machines.areAllSettled) throw new Error('No work is left, but a machine is not at rest');
    return this.steps.splice(0).join(' ');
  }
}

describe("a bundle's machine", () => {
  it('downloads on the way up, and uninstalls from any state at the bottom', () => {
    const host = new Host('Installed');
    expect(host.settle()).toBe('CheckingStatus StatusKnown Downloading Installed');
    expect(host.ask('Pack', 'Uninstalled').settle()).toBe('Releasing StatusKnown Uninstalling Uninstalled');
    host.ask('Pack', 'Terminal').settle();
    expect(host.ask('Pack', 'Uninstalled').settle()).toBe('Uninstalling Uninstalled');
    expect(new Host('Uninstalled').settle()).toBe('Uninstalling Uninstalled');
  });

  it('tells a download that could not begin from one that failed, and retries either', () => {
    const host = new Host('Installed');
    expect(host.settle({ Downloading: { ...BROKEN, code: BUNDLE_UNAVAILABLE } })).toMatch(
      /ErrorUnavailable$/,
    );
    expect(host.ask('Pack', 'Active').settle({ Downloading: BROKEN })).toBe('Downloading ErrorManagingData');
    expect(host.ask('Pack', 'StatusKnown').settle()).toBe('StatusKnown');
  });

  it('turns back from a download that nobody wants, with no error', () => {
    const host = new Host();
    host.settle();
    expect(host.ask('Pack', 'Active').machines.status('Pack').nextDestination).toBe('StatusKnown');
    expect(host.ask('Pack', 'StatusKnown').settle()).toBe('Downloading StatusKnown');
  });

  it('rests in a failed uninstall until it is asked again, or needed', () => {
    const host = new Host('Uninstalled');
    expect(host.settle({ Uninstalling: BROKEN })).toBe('Uninstalling ErrorUninstalling');
    expect(host.ask('Pack', 'Uninstalled').settle({ Uninstalling: BROKEN })).toBe(
      'Uninstalling ErrorUninstalling',
    );
    host.machines.setHold('Mode', 'Active');
    host.advance();
    expect(host.settle()).toMatch(/^UnknownStatus CheckingStatus StatusKnown Downloading .* Active$/);
  });

  it('settles after any requests and failures, and gets to its target once nothing fails', () => {
    const targets = fc.constantFrom('Uninstalled', 'Terminal', 'StatusKnown', 'Installed', 'Active');
    const move = fc.oneof(
      targets.map((target) => (host) => host.ask('Pack', target)),
      fc.constantFrom('Installed', 'Active').map((target) => (host) => host.ask('Mode', target)),
      fc.tuple(fc.constantFrom('Pack', 'Pack', 'Mode'), fc.constantFrom(undefined, undefined, BROKEN)).map(
        ([name, failure]) =>
          (host) =>
            host.finish(name, failure),
      ),
    );
    fc.assert(
      fc.property(fc.array(move, { maxLength: 60, size: 'max' }), targets, (moves, target) => {
        const host = new Host();
        for (const make of moves) make(host);
        host.settle();
        host.ask('Mode', 'Installed').ask('Pack', target).settle();
        expect(host.machines.status('Pack').state).toBe(target);
      }),
      { seed: 11, numRuns: 500 },
    );
  });
});
