import type { Reply } from '../../../client/index.js';
import { drawText } from '../../scene/draw-looks.js';
import type { Marker } from './markers.js';
import { outlineOf, traceOutline, type Outline, type Solid } from './outline.js';
import { paintRing, type Sheet } from './painter.js';

/** The answer to a targeting request with `debug`. */
export type Search = Reply<'requestTargets'>;

const MOST_MARKED = 200;

export function outlinesOf(search: Search | undefined): Outline[] {
  return (search?.shapes ?? []).map((shape) => outlineOf(shape as unknown as Solid));
}

/** Its shapes, a numbered line to each actor that it selected, and a cross on each that it filtered out. */
export function paintSearch(sheet: Sheet, search: Search, markers: ReadonlyMap<string, Marker>): void {
  const { context, palette, pixel } = sheet;
  const { results = [], filteredOut = [], origin } = search;
  for (const outline of outlinesOf(search)) {
    traceOutline(context, outline, { x: 0, y: 0 });
    context.fillStyle = `${palette.accent}14`;
    context.fill();
    context.strokeStyle = palette.accent;
    context.lineWidth = 1.5 * pixel;
    context.stroke();
  }
  for (const { actor } of filteredOut.slice(0, MOST_MARKED)) {
    const marker = markers.get(actor);
    // Player states and the like gather at 0, 0, where their crosses would seem to be the source's.
    const isUnderSource = marker?.across === 0 && marker.x === origin?.x && marker.y === origin.y;
    if (marker && !isUnderSource) paintCross(sheet, marker);
  }
  for (const [index, { actor, impactPoint }] of results.slice(0, MOST_MARKED).entries()) {
    const marker = markers.get(actor);
    if (!marker || !origin) continue;
    const { x, y } = impactPoint ?? marker;
    paintRing(sheet, marker, marker, palette.kept);
    context.beginPath();
    context.moveTo(origin.x, origin.y);
    context.lineTo(x, y);
    context.lineWidth = pixel;
    context.stroke();
    const above = { x: marker.x, y: marker.y - marker.down - 16 * pixel };
    drawText(context, String(index + 1), above, { pixel, ink: palette.kept }, '700 12px');
  }
}

function paintCross({ context, palette, pixel }: Sheet, { x, y }: Marker): void {
  const arm = 5 * pixel;
  context.beginPath();
  for (const side of [-arm, arm]) {
    context.moveTo(x - arm, y - side);
    context.lineTo(x + arm, y + side);
  }
  for (const [colour, width] of [
    [palette.floor, 4.5],
    [palette.dropped, 2],
  ] as const) {
    context.strokeStyle = colour;
    context.lineWidth = width * pixel;
    context.stroke();
  }
}
