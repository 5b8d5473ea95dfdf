import { useEffect, useMemo, useReducer, useState, useSyncExternalStore, type ReactNode } from 'react';
import type { Mirror } from '../../client/index.js';
import { Controls } from './controls.js';
import { AbilityButton, Help, noticesOf, Readings } from './hud.js';
import type { Seat } from './seat.js';
import { Stage } from './stage.js';

/** Cooldowns run down with no event, and events come too often to render for each. */
const RENDER_EVERY_MS = 80;
const NEWS_MS = 4000;

export function Match({ seat: { player, client } }: { seat: Seat }): ReactNode {
  const controls = useMemo(() => new Controls(player), [player]);
  const isLive = useSyncExternalStore(
    client.connection.listen,
    () => client.connection.state === 'connected',
  );
  const news = useNews(player.mirror);
  const [, render] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || render(), RENDER_EVERY_MS);
    return () => clearInterval(timer);
  }, []);

  const shown = { screen: controls.screen, system: player.system };
  const notices = !isLive
    ? ['Waiting for the server…']
    : shown.screen.scene
      ? noticesOf(shown)
      : ['Your player has no Scene widget, so there is nothing to draw.'];
  return (
    <section className="panel match" aria-label="Match">
      <Readings {...shown} />
      <div className={isLive ? 'stage' : 'stage paused'}>
        <Stage controls={controls} isPaused={!isLive} />
        <div className="announcements" role="status">
          {news && <p className="news">{news}</p>}
          {notices.map((text, index) => (
            <p key={index}>{text}</p>
          ))}
        </div>
      </div>
      <div className="ability-bar">
        <div className="abilities" role="group" aria-label="Abilities">
          {shown.screen.abilities.map((slot) => (
            <AbilityButton key={`${slot.ability} ${slot.input}`} controls={controls} slot={slot} />
          ))}
        </div>
        <Help screen={shown.screen} />
      </div>
    </section>
  );
}

/** Which features have just come to the match, or left it. It waits for a tab that is hidden. */
function useNews(mirror: Mirror): string | undefined {
  const [news, setNews] = useState<readonly string[]>([]);
  useEffect(
    () =>
      mirror.on('event', ({ type, data }) => {
        if (type !== 'feature.applied' && type !== 'feature.removed') return;
        const line = `${data.feature} is ${type === 'feature.applied' ? 'on' : 'off'}`;
        setNews((last) => [...last.slice(-2), line]);
      }),
    [mirror],
  );
  useEffect(() => {
    if (news.length === 0) return undefined;
    const timer = setInterval(() => document.hidden || setNews([]), NEWS_MS);
    return () => clearInterval(timer);
  }, [news]);
  return news.join(' · ') || undefined;
}
