import type { ReactNode } from 'react';
import { useIsOffline, useSession } from '../live/session.js';
import { Button } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import { hrefOf } from '../ui/place.js';
import { useTheme } from '../ui/theme.js';
import { Brand } from './brand.js';
import { PAGES, type Page } from './pages.js';

export function TopBar({ current }: { current: Page | undefined }): ReactNode {
  const { caller, signOut } = useSession();
  const isOffline = useIsOffline();
  const theme = useTheme();
  const isDark = theme.name === 'dark';
  return (
    <header className="top-bar">
      <Brand />
      <nav aria-label="Pages">
        {PAGES.map((page) => (
          <a key={page.name} href={hrefOf([page.name])} aria-current={page === current ? 'page' : undefined}>
            <Icon name={page.name} />
            {page.title}
          </a>
        ))}
      </nav>
      <div className="standing">
        <span className={`dotted ${isOffline ? 'bad' : 'good'}`}>{isOffline ? 'Offline' : 'Live'}</span>
        <span className="caller">
          {caller.isOpen ? 'Open to this machine' : `${caller.name} · ${caller.role}`}
        </span>
        <a href="./docs">API</a>
        <Button
          look="quiet"
          icon={isDark ? 'sun' : 'moon'}
          aria-label={`Use the ${isDark ? 'light' : 'dark'} theme`}
          onClick={theme.toggle}
        />
        {!caller.isOpen && <Button look="quiet" icon="leave" aria-label="Sign out" onClick={signOut} />}
      </div>
    </header>
  );
}
