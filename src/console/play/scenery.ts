/** What lies under the figures and over them. It draws in the world's centimetres, but for the stick. */
import type { Pen, Point } from '../scene/draw-looks.js';
import type { Drag } from './devices.js';
import type { Scene } from './screen.js';

const TILES_ACROSS = 18;
const MOST_TILES_DOWN = 200;
const FLAKES = 170;
const STICK_PIXELS = 40;
const TURN = 2 * Math.PI;

type Context = CanvasRenderingContext2D;

export function drawFloor(context: Context, { width, height, floor }: Scene, { pixel, ink }: Pen): void {
  context.fillStyle = floor;
  context.fillRect(-width / 2, -height / 2, width, height);
  const tile = Math.max(width / TILES_ACROSS, height / MOST_TILES_DOWN);
  context.fillStyle = `${ink}0d`;
  for (let x = tile; x < width; x += tile) context.fillRect(x - width / 2, -height / 2, pixel, height);
  for (let y = tile; y < height; y += tile) context.fillRect(-width / 2, y - height / 2, width, pixel);
}

export function drawWeather(context: Context, scene: Scene, { pixel }: Pen, seconds: number): void {
  if (scene.weather !== 'Snow') return;
  context.fillStyle = '#ffffffd0';
  for (let flake = 1; flake <= FLAKES; flake += 1) {
    const scatter = (salt: number): number => Math.abs(Math.sin(flake * salt) * 9973) % 1;
    const nearness = scatter(3.7);
    const across = (scatter(12.9) + seconds * 0.012 + Math.sin(seconds + flake) * 0.004 + 1) % 1;
    const down = (scatter(78.2) + seconds * (0.04 + nearness * 0.06)) % 1;
    context.beginPath();
    context.arc(
      (across - 0.5) * scene.width,
      (down - 0.5) * scene.height,
      (1 + nearness * 2) * pixel,
      0,
      TURN,
    );
    context.fill();
  }
}

/** A tapering streak behind something that flies. */
export function drawTrail(context: Context, head: Point, tail: Point, radius: number, colour: string): void {
  const angle = Math.atan2(head.y - tail.y, head.x - tail.x);
  context.beginPath();
  context.arc(head.x, head.y, radius, angle - TURN / 4, angle + TURN / 4);
  context.lineTo(tail.x, tail.y);
  context.fillStyle = `${colour}60`;
  context.fill();
}

export function drawStick(context: Context, { from, to }: Drag, ink: string): void {
  const reach = Math.min(1, STICK_PIXELS / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  context.fillStyle = `${ink}30`;
  for (const [part, radius] of [
    [0, STICK_PIXELS],
    [reach, STICK_PIXELS / 2],
  ] as const) {
    context.beginPath();
    context.arc(from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part, radius, 0, TURN);
    context.fill();
  }
}
