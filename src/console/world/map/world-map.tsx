import { useEffect, useEffectEvent, useId, useRef, useState, type ReactNode } from 'react';
import type { Mirror, Reply } from '../../../client/index.js';
import { useClient, useIsOffline, useObstacle } from '../../live/session.js';
import type { Point } from '../../scene/draw-looks.js';
import { Button } from '../../ui/button.js';
import { Refusal } from '../../ui/refusal.js';
import { Panel } from '../../ui/surfaces.js';
import { useTheme } from '../../ui/theme.js';
import { ClockControls } from '../clock-controls.js';
import { lengthOf } from '../numbers.js';
import { selectActor } from '../selection.js';
import { SpawnDialog } from '../spawn-dialog.js';
import { Gestures, ZOOM_STEP } from './gestures.js';
import { MapView } from './map-view.js';
import type { Search } from './search-painter.js';

interface WorldMapProps {
  readonly mirror: Mirror;
  readonly selected: string | undefined;
  readonly search: Search | undefined;
  readonly experience: Reply<'getWorld'>['experience'];
}

export function WorldMap({ mirror, selected, search, experience }: WorldMapProps): ReactNode {
  const client = useClient();
  const hint = useId();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [view, setView] = useState<MapView>();
  const [gridStep, setGridStep] = useState<number>();
  const [spawnAt, setSpawnAt] = useState<Point>();
  const [refusal, setRefusal] = useState<unknown>();
  const [theme, isFrozen, obstacle] = [useTheme().name, useIsOffline(), useObstacle('server')];
  const canMove = useEffectEvent(() => !obstacle);

  useEffect(() => {
    if (!canvas.current) return undefined;
    const leaving = new AbortController();
    const own = new MapView(canvas.current, mirror, setGridStep);
    const select = (id: string | undefined): void => selectActor(mirror.id, id);
    const move = async (id: string, to: Point): Promise<void> => {
      const actor = mirror.actors.get(id);
      const location = { ...to, z: actor ? mirror.locationOf(actor).z : 0 };
      await client
        .updateActor({ world: mirror.id, actor: id, location })
        .then(() => setRefusal(undefined), setRefusal);
    };
    new Gestures(own, { select, move, canMove: () => canMove(), spawn: setSpawnAt }).listen(leaving.signal);
    setView(own);
    return () => {
      leaving.abort();
      own.close();
    };
  }, [client, mirror]);
  useEffect(() => view?.highlight({ selected, search, isFrozen }), [view, selected, search, isFrozen]);
  useEffect(() => view?.recolour(), [view, theme]);

  const zoom = (factor: number) => (): void => view?.steer((camera) => camera.zoom(factor));
  const tools = (
    <>
      <ClockControls mirror={mirror} />
      <Button
        icon="plus"
        needs="server"
        onClick={() => setSpawnAt({ x: view?.camera.x ?? 0, y: view?.camera.y ?? 0 })}
      >
        Spawn
      </Button>
    </>
  );
  return (
    <Panel title="Map" className="world-map" tools={tools}>
      <div className="map-frame">
        <canvas
          ref={canvas}
          tabIndex={0}
          role="application"
          aria-label="The world from above. The list of actors has the same in words."
          aria-describedby={hint}
        />
        <div className="map-zoom">
          <Button look="quiet" icon="plus" aria-label="Zoom in" onClick={zoom(ZOOM_STEP)} />
          <Button look="quiet" icon="minus" aria-label="Zoom out" onClick={zoom(1 / ZOOM_STEP)} />
          <Button look="quiet" icon="fit" aria-label="Fit all the actors" onClick={() => view?.fit()} />
        </div>
        <Refusal error={refusal}>
          <Button onClick={() => setRefusal(undefined)}>Dismiss</Button>
        </Refusal>
      </div>
      <div className="row spread map-footer">
        <small className="for-pointer">
          {obstacle
            ? 'Drag to pan, and scroll to zoom.'
            : 'Drag an actor to move it. Double-click to spawn one.'}
        </small>
        <small className="for-keys" id={hint}>
          Arrows pan, + and − zoom, and 0 fits.{!obstacle && ' Shift and an arrow move the actor.'}
        </small>
        {gridStep && <small className="number">Grid {lengthOf(gridStep)}</small>}
      </div>
      {spawnAt && (
        <SpawnDialog
          world={mirror.id}
          at={spawnAt}
          experience={experience}
          onClose={() => setSpawnAt(undefined)}
        />
      )}
    </Panel>
  );
}
