import type { Mirror } from '../../../client/index.js';
import { drawLooks, drawText, type Figure, type Point } from '../../scene/draw-looks.js';
import { fillOf } from '../../scene/looks.js';
import type { Camera } from './camera.js';
import { Dots } from './dots.js';
import { SCENERY_PX, type Marker } from './markers.js';
import { traceOutline } from './outline.js';
import { colourOfTeam, type Palette } from './palette.js';

/** With more in view, the small ones are dots. */
const CROWD = 150;
const DOT_UP_TO_PX = 7;
const MOST_SHAPES = 1500;
const MOST_NAMED = 60;
const LETTER_PX = 6.6;
const LONGEST_NAME = 24;

/** One frame's canvas, with the transform from the world's centimetres. */
export interface Sheet {
  readonly context: CanvasRenderingContext2D;
  readonly palette: Palette;
  /** The centimetres in a CSS pixel. */
  readonly pixel: number;
}

/** Draws the ground and the actors. */
export class Painter {
  readonly #dots = new Dots();

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Camera,
    private readonly mirror: Mirror,
  ) {}

  paint(inView: readonly Marker[], selected: Marker | undefined, palette: Palette): Sheet {
    const { context, camera } = this;
    const { left, top } = camera.bounds;
    const zoom = (camera.scale * context.canvas.width) / camera.width;
    const sheet = { context, palette, pixel: 1 / camera.scale };
    context.resetTransform();
    let shapes = inView;
    if (inView.length > CROWD) shapes = this.#paintDots(inView, selected, zoom, palette);
    else {
      context.fillStyle = palette.floor;
      context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    }
    this.#paintGrid(zoom, palette);
    context.setTransform(zoom, 0, 0, zoom, -left * zoom, -top * zoom);
    context.lineJoin = 'round';

    for (const marker of shapes) if (isPoint(marker)) paintPoint(sheet, marker);
    const figures = shapes.flatMap((marker) => this.#figuresOf(marker));
    drawLooks(context, figures, { pixel: sheet.pixel, ink: palette.ink });
    for (const marker of shapes) if (marker.actor.collider) paintCollider(sheet, marker);
    if (selected) paintRing(sheet, selected, selected, palette.accent);
    paintNames(sheet, inView.length > MOST_NAMED ? [] : shapes, selected);
    return sheet;
  }

  /** Returns those that are too large for a dot. */
  #paintDots(
    inView: readonly Marker[],
    selected: Marker | undefined,
    zoom: number,
    palette: Palette,
  ): Marker[] {
    const { width, height } = this.context.canvas;
    const { left, top } = this.camera.bounds;
    const largest = DOT_UP_TO_PX / this.camera.scale;
    const least = Math.round((2 * zoom) / this.camera.scale);
    const shapes = [];
    this.#dots.clear(width, height, palette.floor);
    for (const marker of inView) {
      const reach = Math.max(marker.across, marker.down);
      if (marker === selected || (reach > largest && shapes.length < MOST_SHAPES)) shapes.push(marker);
      else {
        const size = Math.max(least, Math.round(1.7 * Math.min(reach, largest) * zoom));
        const colour = marker.colour ?? colourOfTeam(marker.team, palette);
        this.#dots.add((marker.x - left) * zoom, (marker.y - top) * zoom, size, colour);
      }
    }
    this.#dots.copyTo(this.context);
    return shapes;
  }

  #paintGrid(zoom: number, palette: Palette): void {
    const { context, camera } = this;
    const { bounds, gridStep } = camera;
    const rule = (start: number, length: number, line: (at: number) => void): void => {
      const first = Math.ceil(start / gridStep);
      for (let index = 0; index * gridStep * zoom < length; index += 1) {
        context.fillStyle = first + index === 0 ? palette.axis : `${palette.grid}90`;
        line(Math.round(((first + index) * gridStep - start) * zoom));
      }
    };
    const { width, height } = context.canvas;
    rule(bounds.left, width, (x) => context.fillRect(x, 0, 1, height));
    rule(bounds.top, height, (y) => context.fillRect(0, y, width, 1));
  }

  #figuresOf({ actor, looks, x, y }: Marker): Figure[] {
    return looks.map((look) => ({
      look,
      x,
      y,
      yaw: actor.rotation.yaw,
      fill: look.bar && fillOf(look.bar, this.mirror.systemOf(actor.id)),
      // The map writes ids instead.
      label: '',
    }));
  }
}

function isPoint({ actor, looks }: Marker): boolean {
  return !actor.collider && looks.length === 0;
}

function paintPoint({ context, palette, pixel }: Sheet, { x, y, team }: Marker): void {
  const size = 3.5 * pixel;
  context.beginPath();
  context.moveTo(x - size, y);
  context.lineTo(x, y - size);
  context.lineTo(x + size, y);
  context.lineTo(x, y + size);
  context.closePath();
  context.strokeStyle = colourOfTeam(team, palette);
  context.lineWidth = pixel;
  context.stroke();
}

function paintCollider({ context, palette, pixel }: Sheet, marker: Marker): void {
  const { actor, looks, outline, x, y, across, down } = marker;
  const colour = colourOfTeam(actor.team, palette);
  context.strokeStyle = colour;
  context.lineWidth = (actor.team === null ? 1 : 1.5) * pixel;
  traceOutline(context, outline, marker, Math.max(0, 2 * pixel - Math.max(across, down)));
  // A floor is left hollow, so that what stands on it shows.
  if (looks.length === 0 && Math.min(across, down) < SCENERY_PX * pixel) {
    context.fillStyle = `${colour}60`;
    context.fill();
    if (outline.radius > 4 * pixel) {
      const yaw = (actor.rotation.yaw * Math.PI) / 180;
      context.moveTo(x, y);
      context.lineTo(x + Math.cos(yaw) * outline.radius, y + Math.sin(yaw) * outline.radius);
    }
  }
  context.stroke();
}

/** A line just outside an actor, as if it stood at a point. */
export function paintRing({ context, pixel }: Sheet, marker: Marker, at: Point, colour: string): void {
  traceOutline(context, marker.outline, at, (marker.across > 0 ? 4 : 8) * pixel);
  context.strokeStyle = colour;
  context.lineWidth = 2 * pixel;
  context.stroke();
}

/** Each id goes under its actor, unless another is already there. Those of bodies go before those of points. */
function paintNames({ context, palette, pixel }: Sheet, shapes: readonly Marker[], selected?: Marker): void {
  const written: { x: number; y: number; half: number }[] = [];
  const named = shapes.filter((marker) => marker.actor.collider ?? isPoint(marker));
  const bodiesFirst = named.sort((a, b) => (a.down || Infinity) - (b.down || Infinity) || 0);
  for (const marker of selected ? [selected, ...bodiesFirst] : bodiesFirst) {
    const { id } = marker.actor;
    const name = id.length > LONGEST_NAME ? `${id.slice(0, LONGEST_NAME - 1)}…` : id;
    const y = marker.y + Math.max(marker.down, 4 * pixel) + 13 * pixel;
    const place = { x: marker.x, y, half: (name.length * LETTER_PX * pixel) / 2 };
    const isTaken = written.some(
      (other) => Math.abs(other.x - place.x) < other.half + place.half && Math.abs(other.y - y) < 14 * pixel,
    );
    if (isTaken) continue;
    written.push(place);
    context.fillStyle = `${palette.floor}d0`;
    context.fillRect(place.x - place.half, y - 7 * pixel, 2 * place.half, 14 * pixel);
    drawText(context, name, place, { pixel, ink: marker === selected ? palette.accent : palette.muted });
  }
}
