import type { Cue, MirroredWorld } from '../../client/index.js';
import { drawText, traceFigure, type Figure, type Pen } from '../scene/draw-looks.js';
import { colourIn } from '../scene/fields.js';

const FLASH_SECONDS = 0.25;
const NUMBER_SECONDS = 0.9;
/** A hidden tab draws nothing, and still hears cues. */
const MOST_FLASHES = 64;

type Handlers = MirroredWorld['gameplayCues'];

interface Flash {
  readonly owner: string;
  readonly colour: string;
  readonly amount: number;
  readonly at: number;
  /** Kept, since a blow that kills takes the body away. */
  figure: Figure | undefined;
}

/** The colour of a cue that the world shows in this way. */
function colourOf(handlers: Handlers, tag: string, notify: 'Flash' | 'Aura'): string | undefined {
  const handler = handlers.find((each) => each.notify === notify && `${tag}.`.startsWith(`${each.tag}.`));
  return handler && (colourIn(handler.properties.color) ?? '#ffffff');
}

/** A ring for each running cue. */
export function drawAuras(
  context: CanvasRenderingContext2D,
  figure: Figure,
  cues: readonly string[],
  handlers: Handlers,
  { pixel }: Pen,
): void {
  context.lineWidth = 2.5 * pixel;
  for (const [index, colour] of cues.flatMap((tag) => colourOf(handlers, tag, 'Aura') ?? []).entries()) {
    traceFigure(context, figure, (3 + 4 * index) * pixel);
    context.strokeStyle = colour;
    context.stroke();
  }
}

/** The cues that have just been executed. Each is a spreading flash, and its magnitude floating up. */
export class Flashes {
  #flashes: Flash[] = [];
  #figures: ReadonlyMap<string, Figure> = new Map();

  add({ actor, tag, event, magnitude = 0 }: Cue, handlers: Handlers, at: number): void {
    const colour = event === 'Executed' && colourOf(handlers, tag, 'Flash');
    if (!colour) return;
    const amount = Math.round(Math.abs(magnitude));
    const flash = { owner: actor, colour, amount, at, figure: this.#figures.get(actor) };
    this.#flashes = [...this.#flashes, flash].slice(-MOST_FLASHES);
  }

  /** `figures` are by the id of the system's owner. */
  draw(context: CanvasRenderingContext2D, figures: ReadonlyMap<string, Figure>, pen: Pen, now: number): void {
    this.#figures = figures;
    this.#flashes = this.#flashes.filter(({ at }) => now - at < NUMBER_SECONDS);
    for (const flash of this.#flashes) {
      const figure = (flash.figure = figures.get(flash.owner) ?? flash.figure);
      if (!figure) continue;
      const [spread, rise] = [(now - flash.at) / FLASH_SECONDS, (now - flash.at) / NUMBER_SECONDS];
      context.globalAlpha = Math.max(0, 0.8 * (1 - spread));
      context.fillStyle = flash.colour;
      traceFigure(context, figure, (2 + 12 * spread) * pen.pixel);
      context.fill();
      context.globalAlpha = Math.min(1, 2 * (1 - rise));
      const y = figure.y - figure.look.height / 2 - (22 + 26 * rise) * pen.pixel;
      if (flash.amount > 0) drawText(context, String(flash.amount), { x: figure.x, y }, pen, '700 15px');
    }
    context.globalAlpha = 1;
  }
}
