/** Draws on a context whose transform takes the world's centimetres to the canvas: X right, and Y down. */
import type { Look } from './looks.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A look, where its actor is. */
export interface Figure extends Point {
  readonly look: Look;
  /** In degrees. */
  readonly yaw: number;
  /** How full its bar is, from 0 to 1. Without it there is no bar. */
  readonly fill?: number | undefined;
  /** Written in place of the look's label. */
  readonly label?: string | undefined;
}

export interface Pen {
  /** The centimetres in one CSS pixel, which keeps text and lines the same size at any zoom. */
  readonly pixel: number;
  /** The colour of text. */
  readonly ink: string;
}

/** Shapes by layer, and then every bar and label over them. */
export function drawLooks(context: CanvasRenderingContext2D, figures: readonly Figure[], pen: Pen): void {
  context.save();
  for (const figure of figures.toSorted((a, b) => a.look.layer - b.look.layer))
    drawShape(context, figure, pen);
  context.restore();
  for (const figure of figures) drawCaption(context, figure, pen);
}

/** Begins a path round a figure, `margin` centimetres outside it. */
export function traceFigure(context: CanvasRenderingContext2D, { look, x, y }: Figure, margin = 0): void {
  const [across, down] = [look.width / 2 + margin, look.height / 2 + margin];
  context.beginPath();
  if (look.shape === 'Circle') context.arc(x, y, across, 0, 2 * Math.PI);
  else context.rect(x - across, y - down, 2 * across, 2 * down);
}

/** Centred on a point. Text is laid out in pixels, since browsers clamp a font's size. */
export function drawText(
  context: CanvasRenderingContext2D,
  text: string,
  { x, y }: Point,
  { pixel, ink }: Pen,
  font = '520 11px',
): void {
  context.save();
  context.translate(x, y);
  context.scale(pixel, pixel);
  context.font = `${font} Inter, system-ui, sans-serif`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillStyle = ink;
  context.fillText(text, 0, 0);
  context.restore();
}

function drawShape(context: CanvasRenderingContext2D, figure: Figure, { pixel }: Pen): void {
  const { look, x, y, yaw } = figure;
  context.globalAlpha = look.opacity;
  context.fillStyle = look.color;
  traceFigure(context, figure);
  context.fill();
  // Without an edge, a pale shape is lost on a pale floor.
  context.strokeStyle = look.opacity < 1 ? look.color : '#00000040';
  context.lineWidth = 1.5 * pixel;
  context.stroke();
  if (!look.facing) return;

  const size = Math.min(look.width, look.height) / 2;
  context.beginPath();
  for (const [turn, reach] of [
    [0, 0.85],
    [65, 0.5],
    [0, 0.35],
    [-65, 0.5],
  ] as const) {
    const angle = ((yaw + turn) * Math.PI) / 180;
    context.lineTo(x + Math.cos(angle) * size * reach, y + Math.sin(angle) * size * reach);
  }
  context.fillStyle = '#ffffff';
  context.fill();
}

function drawCaption(context: CanvasRenderingContext2D, figure: Figure, pen: Pen): void {
  const { look, x, y, fill, label = look.label } = figure;
  const { pixel } = pen;
  if (label) drawText(context, label, { x, y: y + look.height / 2 + 11 * pixel }, pen);
  if (fill === undefined) return;
  const [left, top] = [x - look.width / 2, y - look.height / 2 - 10 * pixel];
  context.fillStyle = '#00000070';
  context.fillRect(left - pixel, top - pixel, look.width + 2 * pixel, 5 * pixel);
  context.fillStyle = look.color;
  context.fillRect(left, top, look.width * fill, 3 * pixel);
}
