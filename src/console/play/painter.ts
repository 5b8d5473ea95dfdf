import type { Cue } from '../../client/index.js';
import { drawLooks, type Figure, type Pen } from '../scene/draw-looks.js';
import { fillOf, Looks, type Look } from '../scene/looks.js';
import type { Camera } from './camera.js';
import type { Controls } from './controls.js';
import { drawAuras, Flashes } from './cues.js';
import type { Drag } from './devices.js';
import { Motion, type Pose } from './motion.js';
import { drawFloor, drawStick, drawTrail, drawWeather } from './scenery.js';

const FADE_SECONDS = 0.25;
const TRAIL_SECONDS = 0.1;

/** Draws the match as one player sees it. */
export class Painter {
  readonly #looks = new Looks();
  readonly #flashes = new Flashes();
  readonly #motion: Motion;
  readonly #calm = matchMedia('(prefers-reduced-motion: reduce)');

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly controls: Controls,
    private readonly camera: Camera,
  ) {
    this.#motion = new Motion(controls.player.mirror);
  }

  show(cue: Cue): void {
    const { world, time } = this.controls.player.mirror;
    this.#flashes.add(cue, world.gameplayCues, time);
  }

  paint(drag: Drag | undefined): void {
    const { context, camera } = this;
    const { player, screen } = this.controls;
    const { time, actors } = player.mirror;
    const view = this.#clear();
    if (!screen.scene) return;
    const visible = [...actors.values()].filter((actor) => this.#looks.of(actor).length > 0);
    const poses = this.#motion.posesAt(visible, time);
    camera.frame(
      view,
      screen.scene,
      poses.find(({ actor }) => actor === player.avatar),
    );

    const pen = { pixel: 1 / camera.scale, ink: screen.scene.ink };
    context.save();
    context.transform(camera.scale, 0, 0, camera.scale, camera.origin.x, camera.origin.y);
    drawFloor(context, screen.scene, pen);
    this.#drawActors(poses, pen, time);
    drawWeather(context, screen.scene, pen, this.#calm.matches ? 0 : time);
    context.restore();
    if (drag) drawStick(context, drag, pen.ink);
  }

  /** Also fits the canvas's pixels to its box, whose size it gives. */
  #clear(): { width: number; height: number } {
    const { canvas } = this.context;
    const { clientWidth: width, clientHeight: height } = canvas;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, width, height);
    return { width, height };
  }

  #drawActors(poses: readonly Pose[], pen: Pen, time: number): void {
    const { context } = this;
    const { mirror, system: ownSystem } = this.controls.player;
    const figures: Figure[] = [];
    const byOwner = new Map<string, Figure>();
    for (const pose of poses) {
      const own = this.#looks.of(pose.actor).map((look) => this.#figureOf(pose, look, time));
      const [figure] = own;
      if (!figure) continue;
      figures.push(...own);
      byOwner.set(mirror.systemOf(pose.actor.id)?.owner ?? pose.actor.id, figure);
      if (!isFlying(pose)) continue;
      const tail = mirror.locationOf(pose.actor, time - TRAIL_SECONDS);
      drawTrail(context, pose, tail, figure.look.width / 2, figure.look.color);
    }
    drawLooks(context, figures, pen);
    for (const [owner, figure] of byOwner) {
      const system = owner === ownSystem?.owner ? ownSystem : mirror.systemOf(owner);
      drawAuras(context, figure, system?.cues ?? [], mirror.world.gameplayCues, pen);
    }
    this.#flashes.draw(context, byOwner, pen, time);
  }

  #figureOf(pose: Pose, look: Look, time: number): Figure {
    const { player, pointer } = this.controls;
    const { actor, x, y } = pose;
    const isOwn = actor === player.avatar;
    const left = actor.endsAt === null || isFlying(pose) ? 1 : (actor.endsAt - time) / FADE_SECONDS;
    return {
      look: left < 1 ? { ...look, opacity: look.opacity * Math.max(0, left) } : look,
      x,
      y,
      yaw: isOwn && pointer ? (Math.atan2(pointer.y - y, pointer.x - x) * 180) / Math.PI : pose.yaw,
      fill: look.bar && fillOf(look.bar, isOwn ? player.system : player.mirror.systemOf(actor.id)),
      label: look.bar && (isOwn ? 'You' : (look.label ?? actor.playerState ?? undefined)),
    };
  }
}

function isFlying({ actor: { velocity, endsAt } }: Pose): boolean {
  return endsAt !== null && (velocity.x !== 0 || velocity.y !== 0);
}
