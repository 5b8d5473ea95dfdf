import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mapResult } from '../kernel/result.js';
import { FeatureGraph } from './graph.js';
import { FeatureMachines } from './machines.js';
import { decideDenials } from './policy.js';
import { planTargets, statesOf } from './target-request.js';
import { hasWork } from './transitions.js';

// The ladder and the holds are written out again here, so that the tables are checked and not trusted.
const LADDER = ['Terminal', 'UnknownStatus', 'StatusKnown', 'Installed', 'Registered', 'Loaded', 'Active'];
const PATHS = `
  Terminal UnknownStatus CheckingStatus StatusKnown Installed Mounting WaitingForDependencies Registering Registered
  Registered Loading Loaded ActivatingDependencies Activating Active
  Active Deactivating DeactivatingDependencies Loaded Unloading Registered Unregistering Unmounting Installed
  Installed Releasing StatusKnown Terminal
  CheckingStatus ErrorCheckingStatus CheckingStatus
  ErrorCheckingStatus UnknownStatus Terminal
  Mounting ErrorMounting Mounting
  ErrorMounting Unmounting
  WaitingForDependencies ErrorWaitingForDependencies WaitingForDependencies
  Registered ErrorWaitingForDependencies Registered
  ErrorWaitingForDependencies ErrorWaitingForDependencies Loading
  ErrorWaitingForDependencies Unmounting
  Registering ErrorRegistering Registering
  ErrorRegistering Unregistering
  ErrorRegistering ErrorWaitingForDependencies
  Loading ErrorLoading Loading
  ErrorLoading Unloading
  ErrorLoading ErrorWaitingForDependencies
  ActivatingDependencies ErrorActivatingDependencies ActivatingDependencies
  ErrorActivatingDependencies DeactivatingDependencies
  Activating ErrorActivating Activating
  Active ErrorActivating DeactivatingDependencies
  ErrorActivating ErrorActivatingDependencies`;
const LEGAL = new Set(
  PATHS.split('\n').flatMap((line) => {
    const states = line.trim().split(' ');
    return states.slice(1).map((to, index) => `${states[index]}>${to}`);
  }),
);
const USES = {
  Registered: ['Registering', 'Registered', 'Unregistering', 'ErrorLoading'],
  Loaded: [
    'Loading',
    'Loaded',
    'Unloading',
    'ActivatingDependencies',
    'DeactivatingDependencies',
    'ErrorActivating',
  ],
  Active: ['Activating', 'Active', 'Deactivating'],
};
const height = (state) => LADDER.indexOf(state);
const need = (level, edge) => (level === 'Active' && !edge.activate ? 'Loaded' : level);

/** Plays the server's part, and checks every step as it is taken. */
class Host {
  machines = new FeatureMachines();
  targets = new Map();
  states = new Map();
  uses = new Map();
  denials = new Map();
  working = [];
  steps = [];

  constructor(features) {
    this.features = features;
    this.graph = new FeatureGraph(features);
    this.machines.setGraph(this.graph);
    for (const { name, target = 'Installed' } of features) {
      this.states.set(name, 'UnknownStatus');
      this.setTarget(name, target);
    }
    this.advance();
  }

  setTarget(name, target) {
    this.targets.set(name, target);
    this.machines.setTarget(name, target);
  }

  plan({ cascade, ...request }) {
    const facts = {
      graph: this.graph,
      targetOf: (name) => ({ targetState: this.targets.get(name), scope: null }),
      denialOf: (name) => this.denials.get(name),
    };
    return mapResult(planTargets([request], facts, cascade), statesOf);
  }

  request(feature, state, { bound = 'exactly', cascade = true } = {}) {
    const plan = this.plan({ feature, state, bound, cascade });
    if (!plan.ok) return;
    for (const [name, target] of plan.value) this.setTarget(name, target);
    this.machines.retry(feature, this.targets.get(feature));
    this.advance();
  }

  deny(names) {
    const subjects = this.features.map(({ name }) => ({ name, url: '', metadata: {} }));
    this.denials = new Map(
      decideDenials(subjects, this.graph, { rules: [], hook: undefined, disabledPlugins: names }),
    );
    for (const { name } of this.features)
      this.machines.setCeiling(name, this.denials.has(name) ? 'Installed' : 'Active');
    this.advance();
  }

  finish(index, fails = false) {
    const [name] = this.working.splice(index % this.working.length, 1);
    if (name === undefined) return;
    this.machines.finishWork(name, fails ? { code: 'broken', message: 'It broke.' } : undefined);
    this.advance();
  }

  settle(fails = (_name, _state) => false) {
    for (let budget = 100 * this.features.length; this.working.length > 0; budget -= 1) {
      if (budget === 0) throw new Error('The machines do not settle');
      this.finish(0, fails(this.working[0], this.states.get(this.working[0])));
    }
    if (!this.machines.areAllSettled)
      throw new Error(`No work is left, but ${JSON.stringify([...this.states])}`);
    return Object.fromEntries(this.states);
  }

  advance() {
    for (const { feature, from, to } of this.machines.advance()) {
      if (from !== this.states.get(feature) || !LEGAL.has(`${from}>${to}`))
        throw new Error(`${feature} went ${from}>${to}`);
      this.states.set(feature, to);
      // A failed step has undone itself, so a machine that backs out of it uses nothing new.
      const backsOut = from.startsWith('Error') && ['Unregistering', 'Unloading'].includes(to);
      this.uses.set(
        feature,
        backsOut ? this.uses.get(feature) : Object.keys(USES).find((level) => USES[level].includes(to)),
      );
      this.steps.push(`${feature} ${to}`);
      if (hasWork(to)) this.working.push(feature);
    }
    for (const { name, dependencies } of this.features) {
      const level = this.uses.get(name);
      for (const edge of dependencies.filter(({ optional }) => level && !optional)) {
        if (height(this.machines.status(edge.name).secured) >= height(need(level, edge))) continue;
        throw new Error(
          `${name} is ${this.states.get(name)} but ${edge.name} is ${this.states.get(edge.name)}`,
        );
      }
    }
  }

  /** Where everything must rest when nothing has failed. */
  expected() {
    const rests = Object.fromEntries(this.targets);
    for (const { name, dependencies } of this.features.toReversed()) {
      if (this.denials.has(name) && height(rests[name]) > height('Installed')) rests[name] = 'Installed';
      if (height(rests[name]) <= height('Installed')) continue;
      for (const edge of dependencies) {
        if (height(need(rests[name], edge)) > height(rests[edge.name]))
          rests[edge.name] = need(rests[name], edge);
      }
    }
    return rests;
  }
}

const SIZE = 7;
const names = fc.nat(SIZE - 1).map((index) => `F${index}`);
const targets = fc.constantFrom(
  'Terminal',
  'StatusKnown',
  'Installed',
  'Registered',
  'Loaded',
  'Active',
  'Active',
);
const edges = fc.option(
  fc.record({ activate: fc.boolean(), optional: fc.constantFrom(false, false, true) }),
  { freq: 2 },
);
const projects = fc
  .array(fc.record({ target: targets, edges: fc.array(edges, { minLength: SIZE, maxLength: SIZE }) }), {
    minLength: SIZE,
    maxLength: SIZE,
  })
  .map((features) =>
    features.map((feature, index) => ({
      name: `F${index}`,
      target: feature.target,
      dependencies: feature.edges
        .slice(0, index)
        .flatMap((edge, other) => (edge ? [{ ...edge, name: `F${other}` }] : [])),
    })),
  );
const bounds = fc.constantFrom('exactly', 'atLeast', 'atMost');
const happenings = fc.oneof(
  { weight: 12, arbitrary: fc.nat(20).map((index) => (host) => host.finish(index)) },
  { weight: 2, arbitrary: fc.nat(20).map((index) => (host) => host.finish(index, true)) },
  {
    weight: 3,
    arbitrary: fc.tuple(names, targets, bounds, fc.boolean()).map(
      ([name, state, bound, cascade]) =>
        (host) =>
          host.request(name, state, { bound, cascade }),
    ),
  },
  {
    weight: 1,
    arbitrary: names.map(
      (name) => (host) => host.request(name, host.machines.status(name).nextDestination, { cascade: false }),
    ),
  },
  { weight: 1, arbitrary: fc.array(names, { maxLength: 1 }).map((denied) => (host) => host.deny(denied)) },
);
const stories = fc.array(happenings, { maxLength: 250, size: 'max' });

const needs = (name, fields) => ({ name, activate: true, optional: false, ...fields });
const feature = (name, target, ...dependencies) => ({ name, target, dependencies });

describe('feature machines', () => {
  it('skip no state, keep dependencies high enough and settle, whatever happens in whatever order', () => {
    fc.assert(
      fc.property(projects, stories, (features, story) => {
        const host = new Host(features);
        for (const happen of story) happen(host);
        host.settle();
        for (const { name } of features) {
          host.machines.retry(name, 'Active');
          host.advance();
          host.settle();
        }
        expect(host.settle()).toEqual(host.expected());
      }),
      { seed: 20261225, numRuns: 500 },
    );
  });

  it('end where a dry run said they would, and rise in its order', () => {
    fc.assert(
      fc.property(projects, names, targets, (features, name, state) => {
        const host = new Host(features);
        const before = host.settle();
        const plan = host.machines.preview(
          host.plan({ feature: name, state, bound: 'exactly', cascade: true }).value,
        );
        host.request(name, state);
        const moved = Object.entries(host.settle()).filter(([each, to]) => to !== before[each]);
        expect(Object.fromEntries(plan.map((move) => [move.feature, move.to]))).toEqual(
          Object.fromEntries(moved),
        );

        const arrival = (move) => host.steps.lastIndexOf(`${move.feature} ${move.to}`);
        const asked = plan.find((move) => move.feature === name && height(move.to) > height(move.from));
        const late = asked ? plan.filter((move) => arrival(move) > arrival(asked)) : [];
        expect(late).toEqual([]);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  it('do not blink a dependency that passes from one holder to another', () => {
    const host = new Host([
      feature('Core', 'Installed'),
      feature('Autumn', 'Active', needs('Core')),
      feature('Winter', 'Installed', needs('Core')),
    ]);
    host.settle();
    host.steps = [];
    host.setTarget('Autumn', 'Installed');
    host.request('Winter', 'Active');
    expect(host.settle()).toEqual({ Core: 'Active', Autumn: 'Installed', Winter: 'Active' });
    expect(host.steps.filter((step) => step.startsWith('Core'))).toEqual([]);
  });

  it('do not activate the dependencies of a feature that fails to load', () => {
    const host = new Host([feature('Core', 'Installed'), feature('Winter', 'Active', needs('Core'))]);
    const states = host.settle((name, state) => name === 'Winter' && state === 'Loading');
    expect(states).toEqual({ Core: 'Registered', Winter: 'ErrorLoading' });
    expect(host.steps).not.toContain('Core Activating');
  });

  it('keep a failed dependency on show until its dependant is lowered or retried', () => {
    const host = new Host([feature('Core', 'Installed'), feature('Winter', 'Active', needs('Core'))]);
    const failure = (name, state) => name === 'Core' && state === 'Activating';
    expect(host.settle(failure)).toEqual({ Core: 'ErrorActivating', Winter: 'ErrorActivatingDependencies' });
    expect(host.machines.status('Winter').error.message).toBe(
      'Winter needs Core at Active, but Core is in ErrorActivating: It broke.',
    );
    host.request('Winter', 'Registered');
    expect(host.settle()).toEqual({ Core: 'Registered', Winter: 'Registered' });
    host.request('Winter', 'Active');
    host.settle(failure);
    host.request('Winter', 'Active');
    expect(host.settle()).toEqual({ Core: 'Active', Winter: 'Active' });
  });

  it('do nothing when a request that has arrived is repeated, even with a failed optional dependency', () => {
    const host = new Host([
      feature('Extra', 'Installed'),
      feature('Winter', 'Active', needs('Extra', { optional: true })),
    ]);
    expect(host.settle((name, state) => name === 'Extra' && state === 'Loading')).toEqual({
      Extra: 'ErrorLoading',
      Winter: 'Active',
    });
    host.steps = [];
    host.request('Winter', 'Active');
    expect(host.steps).toEqual([]);
  });

  it('wait at the next destination while braked', () => {
    const host = new Host([feature('Winter', 'Installed')]);
    host.settle();
    host.request('Winter', 'Active');
    const release = host.machines.brake('Winter');
    while (host.working.length > 0) host.finish(0);
    expect(host.machines.status('Winter')).toMatchObject({ state: 'Registered', isSettled: false });
    release();
    host.advance();
    expect(host.settle()).toEqual({ Winter: 'Active' });
  });
});
