import type { ReactNode } from 'react';
import type { Live } from '../live/use-live.js';
import { Button } from './button.js';
import { Refusal } from './refusal.js';
import { Loading } from './surfaces.js';

/** Shows what `useLive` has read, with any failure above it. */
export function Fetched<Data>({
  live,
  children,
}: {
  live: Live<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error, refresh } = live;
  return (
    <>
      {Boolean(error) && (
        <div className="padded">
          <Refusal error={error}>
            <Button onClick={refresh}>Try again</Button>
          </Refusal>
        </div>
      )}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
