import { useEffect, useRef, type ReactNode } from 'react';
import { Camera } from './camera.js';
import type { Controls } from './controls.js';
import { Devices } from './devices.js';
import { Painter } from './painter.js';

/** The canvas, and the loop that reads the controls and draws. While it is paused, the last frame stays. */
export function Stage({ controls, isPaused }: { controls: Controls; isPaused: boolean }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => canvas.current?.focus(), [controls]);

  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context || isPaused) return undefined;
    const leaving = new AbortController();
    const camera = new Camera();
    const devices = new Devices(context.canvas, controls, camera);
    const painter = new Painter(context, controls, camera);
    devices.listen(leaving.signal);
    const stopCues = controls.player.on('cue', (cue) => painter.show(cue));
    let frame = requestAnimationFrame(function step(): void {
      devices.aim();
      controls.act();
      painter.paint(devices.drag);
      frame = requestAnimationFrame(step);
    });
    return () => {
      cancelAnimationFrame(frame);
      leaving.abort();
      stopCues();
      controls.releaseAll();
    };
  }, [controls, isPaused]);

  return (
    <canvas
      ref={canvas}
      role="application"
      tabIndex={0}
      aria-label="The match"
      aria-describedby="play-help"
    />
  );
}
