import type { Point } from '../scene/draw-looks.js';
import type { Camera } from './camera.js';
import type { Controls } from './controls.js';
import { keyOf, MOUSE_BUTTONS } from './keys.js';

/** A finger that goes further than this, in pixels, is steering and not tapping. */
const DRAG_PIXELS = 12;
/** So that a trembling finger does not send a new direction for each frame. */
const STICK_STEP = Math.PI / 16;

export interface Drag {
  readonly pointerId: number;
  readonly from: Point;
  to: Point;
}

/** Feeds a keyboard, a mouse and fingers to the controls. Its points are in the canvas's CSS pixels. */
export class Devices {
  mouse: Point | undefined;
  /** The finger that steers. */
  drag: Drag | undefined;
  readonly #touches = new Map<number, Point>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly controls: Controls,
    private readonly camera: Camera,
  ) {}

  listen(signal: AbortSignal): void {
    const { canvas, controls } = this;
    const options = { signal };
    addEventListener('keydown', (event) => this.#onKey(event), options);
    addEventListener('keyup', ({ code }) => controls.release(keyOf(code)), options);
    addEventListener('blur', () => controls.releaseAll(), options);
    // Mouse events, since a second button makes no pointer event.
    canvas.addEventListener(
      'mousedown',
      ({ button }) => controls.press(MOUSE_BUTTONS[button] ?? ''),
      options,
    );
    addEventListener('mouseup', ({ button }) => controls.release(MOUSE_BUTTONS[button] ?? ''), options);
    canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
    canvas.addEventListener('pointerdown', (event) => this.#onDown(event), options);
    canvas.addEventListener('pointermove', (event) => this.#onMove(event), options);
    canvas.addEventListener('pointerup', (event) => this.#onUp(event), options);
    canvas.addEventListener('pointercancel', (event) => this.#onUp(event), options);
    canvas.addEventListener('pointerleave', () => this.#point(undefined), options);
  }

  /** The camera may have moved under a mouse that has not. */
  aim(): void {
    this.controls.pointer = this.mouse && this.camera.toWorld(this.mouse);
  }

  #point(at: Point | undefined): void {
    this.mouse = at;
    this.aim();
  }

  #onKey(event: KeyboardEvent): void {
    const { target, code } = event;
    const isForControl =
      target instanceof HTMLElement && target.matches('a, button') && /Space|Enter/.test(code);
    if (isForControl || event.ctrlKey || event.metaKey || event.altKey || code === 'Tab') return;
    if (this.controls.press(keyOf(code))) event.preventDefault();
  }

  #onDown(event: PointerEvent): void {
    if (event.pointerType === 'mouse') return this.#point(placeOf(event));
    // Or the browser would follow a tap with a mouse's click.
    event.preventDefault();
    this.#touches.set(event.pointerId, placeOf(event));
  }

  #onMove(event: PointerEvent): void {
    const [{ pointerId }, to] = [event, placeOf(event)];
    if (event.pointerType === 'mouse') return this.#point(to);
    const from = this.#touches.get(pointerId);
    if (!from) return;
    const isFar = Math.hypot(to.x - from.x, to.y - from.y) > DRAG_PIXELS;
    if (isFar) this.drag ??= { pointerId, from, to };
    if (this.drag?.pointerId !== pointerId) return;
    this.drag.to = to;
    const angle = Math.round(Math.atan2(to.y - from.y, to.x - from.x) / STICK_STEP) * STICK_STEP;
    this.controls.stick = isFar ? { x: Math.cos(angle), y: Math.sin(angle) } : undefined;
  }

  #onUp(event: PointerEvent): void {
    const { controls } = this;
    if (!this.#touches.delete(event.pointerId)) return;
    if (this.drag?.pointerId === event.pointerId) {
      this.drag = controls.stick = undefined;
    } else if (event.type === 'pointerup') {
      const [click] = MOUSE_BUTTONS;
      controls.press(click, undefined, this.camera.toWorld(placeOf(event)));
      controls.release(click);
    }
  }
}

function placeOf({ offsetX, offsetY }: PointerEvent): Point {
  return { x: offsetX, y: offsetY };
}
