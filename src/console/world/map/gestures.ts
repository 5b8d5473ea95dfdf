import type { Point } from '../../scene/draw-looks.js';
import type { MapView } from './map-view.js';
import { canGrab, type Marker } from './markers.js';

/** What the reader can ask of the world by way of the map. */
export interface Wishes {
  readonly select: (id: string | undefined) => void;
  readonly canMove: () => boolean;
  /** Never rejects. */
  readonly move: (id: string, to: Point) => Promise<void>;
  readonly spawn: (at: Point) => void;
}

export const ZOOM_STEP = 1.4;
const CLICK_WITHIN_PX = 4;
const PAN_STEP_PX = 60;
const ARROWS = new Map<string, Point>([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);

interface Press {
  readonly start: Point;
  readonly marker: Marker | undefined;
  /** From the pointer to the middle of an actor that it has taken hold of. */
  readonly grip: Point | undefined;
  last: Point;
  hasMoved: boolean;
}

/** Turns the pointer and the keys into moves of the camera, and into wishes. */
export class Gestures {
  #press: Press | undefined;

  constructor(
    private readonly view: MapView,
    private readonly wishes: Wishes,
  ) {}

  listen(signal: AbortSignal): void {
    const { canvas } = this.view;
    canvas.addEventListener('pointerdown', (event) => this.#begin(event), { signal });
    canvas.addEventListener('pointermove', (event) => event.isPrimary && this.#follow(event), { signal });
    canvas.addEventListener('pointerup', (event) => event.isPrimary && void this.#end(), { signal });
    canvas.addEventListener('pointercancel', () => this.#cancel(), { signal });
    canvas.addEventListener('dblclick', (event) => this.#spawn(event), { signal });
    canvas.addEventListener('wheel', (event) => this.#zoom(event), { signal, passive: false });
    canvas.addEventListener('keydown', (event) => this.#key(event), { signal });
  }

  #under(event: MouseEvent): Pick<Press, 'marker' | 'grip'> {
    const { camera, markers } = this.view;
    const point = camera.toWorld(placeOf(event));
    const marker = markers.at(point, camera.scale);
    const isHeld = marker && this.wishes.canMove() && canGrab(marker, point, camera.scale);
    return { marker, grip: isHeld ? { x: marker.x - point.x, y: marker.y - point.y } : undefined };
  }

  #begin(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.view.canvas.setPointerCapture(event.pointerId);
    this.#press = { ...this.#under(event), start: placeOf(event), last: placeOf(event), hasMoved: false };
  }

  #follow(event: PointerEvent): void {
    const { view } = this;
    const [press, now] = [this.#press, placeOf(event)];
    if (!press) return void view.canvas.classList.toggle('over-actor', Boolean(this.#under(event).grip));
    const { start, last, marker, grip } = press;
    press.hasMoved ||= Math.hypot(now.x - start.x, now.y - start.y) > CLICK_WITHIN_PX;
    if (!press.hasMoved) return;
    press.last = now;
    if (!marker || !grip) return view.steer((camera) => camera.pan(now.x - last.x, now.y - last.y));
    const { x, y } = view.camera.toWorld(now);
    view.ghost = { id: marker.actor.id, at: { x: Math.round(x + grip.x), y: Math.round(y + grip.y) } };
    view.redraw();
  }

  async #end(): Promise<void> {
    const press = this.#press;
    const { ghost } = this.view;
    this.#press = undefined;
    if (press && !press.hasMoved) this.wishes.select(press.marker?.actor.id);
    if (!press?.grip || !press.hasMoved || !ghost) return;
    await this.wishes.move(ghost.id, ghost.at);
    if (this.view.ghost === ghost) this.view.ghost = undefined;
    this.view.redraw();
  }

  #cancel(): void {
    this.#press = undefined;
    this.view.ghost = undefined;
    this.view.redraw();
  }

  #spawn(event: MouseEvent): void {
    if (this.wishes.canMove() && !this.#under(event).grip)
      this.wishes.spawn(this.view.camera.toWorld(placeOf(event)));
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.view.steer((camera) => camera.zoom(Math.exp(-pixels / 500), placeOf(event)));
  }

  #key(event: KeyboardEvent): void {
    const { view } = this;
    const { key } = event;
    const arrow = ARROWS.get(key);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && event.shiftKey) this.#nudge(arrow);
    else if (arrow) view.steer((camera) => camera.pan(-arrow.x * PAN_STEP_PX, -arrow.y * PAN_STEP_PX));
    else if (key === '+' || key === '=') view.steer((camera) => camera.zoom(ZOOM_STEP));
    else if (key === '-') view.steer((camera) => camera.zoom(1 / ZOOM_STEP));
    else if (key === '0') view.fit();
    else if (key === 'Escape') this.#cancel();
    else return;
    event.preventDefault();
  }

  #nudge({ x, y }: Point): void {
    const { selected, camera } = this.view;
    if (!selected || !this.wishes.canMove()) return;
    const step = camera.gridStep / 2;
    void this.wishes.move(selected.actor.id, { x: selected.x + x * step, y: selected.y + y * step });
  }
}

function placeOf({ offsetX, offsetY }: MouseEvent): Point {
  return { x: offsetX, y: offsetY };
}
