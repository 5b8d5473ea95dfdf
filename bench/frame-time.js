import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { findChromium, NO_CHROMIUM } from './support/chromium.js';
import { atMost, labelled, summarize } from './support/measure.js';
import { writeFeatures } from './support/projects.js';
import { call, startGameplane } from './support/servers.js';
import { runBatch, SPACING } from './support/worlds.js';

const SAMPLE = new URL('../examples/arena', import.meta.url);
const SAMPLE_FEATURES = 7;
const SIZES = {
  sample: { features: SAMPLE_FEATURES, agents: 120, crowd: 0 },
  large: { features: 500, agents: 1000, crowd: 5000 },
};
const LIMIT = 2;
const ROUND_MS = 2000;
const ROUNDS = 5;
const CHANGE_EVERY_MS = 250;
const REPORTS_IN_A_CHANGE = 5;
const PLANTED_MS = 4;

// `ready` shows that a page holds all its data, and `changing` that it keeps up with the changes.
const PAGES = {
  Features: {
    address: 'features/Autumn',
    ready: ({ features }) => `${features} features`,
    changing: '.feature-table',
    change: ({ url }, turn) =>
      call('POST', `${url}/v1/features/Autumn/${turn % 2 === 0 ? 'activate' : 'unload'}`),
  },
  Fleet: {
    address: 'fleet?feature=ArenaCore',
    ready: ({ agents }) => `${agents.toLocaleString('en')} agents`,
    changing: '.tally',
    change: (game, turn) =>
      Promise.all(range(REPORTS_IN_A_CHANGE).map((each) => fallBehind(game, turn, each))),
  },
  World: {
    address: 'world?actor=ada&tab=attributes',
    ready: ({ crowd }) => (crowd > 0 ? /^5,0\d\d actors/ : /^\d\d actors/),
    changing: '.plot-legend',
    prepare: startBrawl,
    change: ({ url }, turn) =>
      call('PUT', `${url}/v1/worlds/brawl/actors/ada/attributes/Mana`, { base: turn % 80 }),
  },
};

export async function run(scope) {
  const title = "the main thread's CPU time for a frame of the console, on a large game and on the sample";
  const executablePath = findChromium();
  if (!executablePath) return { title, rows: { SKIPPED: NO_CHROMIUM }, checks: [] };
  const browser = await chromium.launch({ executablePath });
  scope.defer(() => browser.close());
  const games = await Promise.all(Object.values(SIZES).map((size) => startGame(scope, size)));

  const [rows, checks] = [{}, []];
  for (const [name, page] of Object.entries(PAGES)) {
    const tabs = await Promise.all(games.map((game) => openTab(browser, game, page)));
    // Both sides run at once, so that the machine's noise falls on both alike.
    const measure = () => Promise.all(tabs.map((tab) => measureFrames(tab, page)));
    await measure();
    for (const tab of tabs) tab.updates = 0;
    const rounds = [];
    for (let round = 0; round < ROUNDS; round += 1) rounds.push(await measure());
    const [sample, large] = [0, 1].map((side) => {
      const { median, low, high } = summarize(rounds.map((round) => round[side].frameMs));
      const rate = summarize(rounds.map((round) => round[side].rate)).median;
      rows[`${name}, ${Object.keys(SIZES)[side]}`] =
        `${median.toFixed(2)} ms (${low.toFixed(2)} to ${high.toFixed(2)}), at ${rate.toFixed(0)} frames a second, with ${tabs[side].updates} updates`;
      // A page that had stopped following would be the fastest of all.
      if (tabs[side].updates < ROUNDS)
        throw new Error(`${name} was updated only ${tabs[side].updates} times`);
      return median;
    });
    checks.push(labelled(name, atMost(large / sample, LIMIT, 'x')));
    if (name === 'Features') checks.push(await checkPlantedWork(tabs[0], page, sample));
    await Promise.all(tabs.map(({ tab }) => tab.close()));
  }
  return { title, rows, checks };
}

/** The work fits between two refreshes of the screen, so the frame rate would not show it. */
async function checkPlantedWork(side, page, usualMs) {
  await side.tab.evaluate(`window.plantedMs = ${PLANTED_MS}`);
  const { frameMs, rate } = await measureFrames(side, page);
  const ratio = frameMs / usualMs;
  return {
    isMet: ratio > LIMIT,
    text: `${PLANTED_MS} ms planted in each frame: ${ratio.toFixed(2)}x at ${rate.toFixed(0)} frames a second; it must break the limit`,
  };
}

async function startGame(scope, size) {
  const project = scope.folder();
  cpSync(SAMPLE, project, { recursive: true });
  writeFeatures(project, size.features - SAMPLE_FEATURES);
  const game = { ...size, url: await startGameplane(scope, ['--project', project]) };
  for (let first = 0; first < size.agents; first += 40)
    await Promise.all(range(40).map((each) => report(game, first + each, 'Active')));
  return game;
}

function report({ url }, index, state) {
  return call('PUT', `${url}/v1/agents/agent-${index}`, {
    ttlSeconds: 3600,
    labels: { region: ['eu', 'us', 'asia'][index % 3] },
    features: { ArenaCore: { state } },
  });
}

/** In turn, each agent falls behind, and then each catches up. */
function fallBehind(game, turn, each) {
  const place = turn * REPORTS_IN_A_CHANGE + each;
  return report(game, place % game.agents, Math.floor(place / game.agents) % 2 === 0 ? 'Loaded' : 'Active');
}

/** The crowd marches beside the arena, so every one of them is somewhere else in each frame. */
async function startBrawl({ url, crowd }) {
  await call('POST', `${url}/v1/worlds`, { id: 'brawl', experience: 'Brawl', durable: false, seed: 1 });
  const world = `${url}/v1/worlds/brawl`;
  const spawns = range(crowd).map((index) => ({
    type: 'spawnActor',
    class: 'Hero',
    team: 1 + (Math.floor(index / 7) % 3),
    location: { x: 4000 + (index % 100) * SPACING, y: (Math.floor(index / 100) - 25) * SPACING },
    velocity: { y: 20 },
  }));
  if (crowd > 0) await runBatch(world, spawns);
  await call('POST', `${world}/players`, { id: 'ada' });
}

async function openTab(browser, game, { address, ready, changing, prepare }) {
  await prepare?.(game);
  const tab = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  tab.setDefaultTimeout(60_000);
  await tab.goto(`${game.url}/#/${address}`);
  await tab.getByText(ready(game)).first().waitFor();
  await tab.locator(changing).evaluate((element) => {
    Object.assign(globalThis, { frameCount: 0, updates: 0, plantedMs: 0 });
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => (globalThis.updates += 1)).observe(element, changes);
    const count = () => {
      globalThis.frameCount += 1;
      for (const end = performance.now() + globalThis.plantedMs; performance.now() < end;);
      requestAnimationFrame(count);
    };
    count();
  });
  const session = await tab.context().newCDPSession(tab);
  await session.send('Performance.enable');
  return { game, tab, session, turn: 0, updates: 0 };
}

async function measureFrames(side, { change }) {
  const read = async () => {
    const { metrics } = await side.session.send('Performance.getMetrics');
    const [frames, updates] = await side.tab.evaluate('[frameCount, updates]');
    const metric = (wanted) => metrics.find(({ name }) => name === wanted).value;
    return { frames, updates, cpuSeconds: metric('ThreadTime'), seconds: metric('Timestamp') };
  };
  const before = await read();
  for (const end = performance.now() + ROUND_MS; performance.now() < end;)
    await Promise.all([change(side.game, side.turn++), sleep(CHANGE_EVERY_MS)]);
  const after = await read();
  const grown = (name) => after[name] - before[name];
  side.updates += grown('updates');
  return {
    frameMs: (1000 * grown('cpuSeconds')) / grown('frames'),
    rate: grown('frames') / grown('seconds'),
  };
}

function range(length) {
  return Array.from({ length }, (_, index) => index);
}
