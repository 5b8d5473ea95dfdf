import { Suspense, useEffect, useRef, useState, type ReactNode } from 'react';
import { useIsOffline } from '../live/session.js';
import { usePlace } from '../ui/place.js';
import { Empty, Loading } from '../ui/surfaces.js';
import { PageBoundary } from './page-boundary.js';
import { PAGES, type Page } from './pages.js';
import { TopBar } from './top-bar.js';

export function Shell(): ReactNode {
  const [name] = usePlace().path;
  const page = name === undefined ? PAGES[0] : PAGES.find((each) => each.name === name);
  const isOffline = useIsOffline();
  const main = useRef<HTMLElement>(null);
  useEffect(() => void (document.title = `${page?.title ?? 'No such page'} · gameplane`), [page]);

  return (
    <div className="shell">
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <TopBar current={page} />
      <div role="status">
        {isOffline && (
          <p className="offline">
            <strong>The connection is lost.</strong> What you see may be out of date. Reconnecting…
          </p>
        )}
      </div>
      <main ref={main} tabIndex={-1}>
        {page ? (
          <PageSlot key={page.name} page={page} />
        ) : (
          <Empty icon="search" title={`There is no page "${name}"`} />
        )}
      </main>
    </div>
  );
}

/** A browser never tries a failed import again, so a page that is opened offline waits for the server. */
function PageSlot({ page }: { page: Page }): ReactNode {
  const isOffline = useIsOffline();
  const [hasBegun, setBegun] = useState(!isOffline);
  if (!hasBegun && !isOffline) setBegun(true);
  return (
    <PageBoundary>
      <Suspense fallback={<Loading />}>{hasBegun ? <page.View /> : <Loading />}</Suspense>
    </PageBoundary>
  );
}
