import type { Mirror } from '../../../client/index.js';
import type { Point } from '../../scene/draw-looks.js';
import { Camera } from './camera.js';
import { Markers, type Marker } from './markers.js';
import { Painter, paintRing } from './painter.js';
import { readPalette } from './palette.js';
import { outlinesOf, paintSearch, type Search } from './search-painter.js';

/** What the page has the map show, besides the world. */
export interface Highlights {
  readonly selected: string | undefined;
  readonly search: Search | undefined;
  /** With no news from the server, a mover would drift for ever. */
  readonly isFrozen: boolean;
}

/** Keeps a canvas showing a mirror, outside React. It draws only when something has changed or is moving. */
export class MapView {
  readonly camera = new Camera();
  readonly markers: Markers;
  /** Where an actor that is being dragged would land. */
  ghost: { readonly id: string; readonly at: Point } | undefined;
  readonly #painter: Painter;
  readonly #cleanUps: (() => void)[];
  #highlights: Highlights = { selected: undefined, search: undefined, isFrozen: false };
  #palette = readPalette();
  #time = 0;
  #frame: number | undefined;
  /** Until the reader moves the camera, it is fitted again for a new size of canvas, and for a search. */
  #isFitted = true;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly mirror: Mirror,
    /** Told the grid's step, in centimetres. */
    private readonly onGrid: (step: number) => void,
  ) {
    const context = canvas.getContext('2d', { alpha: false });
    if (!context) throw new Error('This browser has no 2D canvas');
    this.markers = new Markers(mirror);
    this.#painter = new Painter(context, this.camera, mirror);
    const sizes = new ResizeObserver(() => this.#resize());
    sizes.observe(canvas);
    this.#cleanUps = [
      () => sizes.disconnect(),
      mirror.on('event', ({ data }) => 'actor' in data && this.markers.outdate(data.actor)),
      mirror.on('snapshot', () => this.markers.reset()),
      mirror.on('change', () => this.redraw()),
    ];
  }

  get selected(): Marker | undefined {
    return this.markers.byId.get(this.#highlights.selected ?? '');
  }

  highlight(highlights: Highlights): void {
    const isAnother = highlights.selected !== this.#highlights.selected;
    const isNewSearch = highlights.search && !this.#highlights.search;
    this.#highlights = highlights;
    if (isNewSearch && this.#isFitted) this.fit();
    this.#update();
    const { selected } = this;
    if (isAnother && selected && this.camera.width > 0 && !this.camera.shows(selected))
      this.steer((camera) => Object.assign(camera, { x: selected.x, y: selected.y }));
    this.redraw();
  }

  recolour(): void {
    this.#palette = readPalette();
    this.redraw();
  }

  steer(move: (camera: Camera) => unknown): void {
    move(this.camera);
    this.#isFitted = false;
    this.onGrid(this.camera.gridStep);
    this.redraw();
  }

  fit(): void {
    this.#update();
    const searched = outlinesOf(this.#highlights.search).flatMap(({ corners, radius }) =>
      corners.map(({ x, y }) => ({ x, y, across: radius, down: radius })),
    );
    this.steer((camera) => camera.fit([...this.markers.byId.values(), ...searched]));
    this.#isFitted = true;
  }

  redraw(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      this.#draw();
    });
  }

  close(): void {
    for (const cleanUp of this.#cleanUps) cleanUp();
    cancelAnimationFrame(this.#frame ?? 0);
  }

  #resize(): void {
    const { canvas, camera } = this;
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = Math.max(1, Math.round(camera.width * devicePixelRatio));
    canvas.height = Math.max(1, Math.round(camera.height * devicePixelRatio));
    if (this.#isFitted) this.fit();
    // At once, since a new size has blanked it.
    this.#draw();
  }

  #update(): void {
    if (!this.#highlights.isFrozen) this.#time = this.mirror.time;
    this.markers.update(this.#time);
  }

  #draw(): void {
    if (this.camera.width === 0) return;
    this.#update();
    const { left, top, right, bottom } = this.camera.bounds;
    const inView = [];
    let isMoving = false;
    for (const marker of this.markers.byId.values()) {
      const { x, y, across, down } = marker;
      isMoving ||= marker.isMoving;
      if (x + across >= left && x - across <= right && y + down >= top && y - down <= bottom)
        inView.push(marker);
    }
    const sheet = this.#painter.paint(inView, this.selected, this.#palette);
    const { search, isFrozen } = this.#highlights;
    if (search) paintSearch(sheet, search, this.markers.byId);
    const dragged = this.ghost && this.markers.byId.get(this.ghost.id);
    if (dragged && this.ghost) paintRing(sheet, dragged, this.ghost.at, this.#palette.accent);
    if (isMoving && !isFrozen && this.mirror.world.clock === 'Realtime') this.redraw();
  }
}
