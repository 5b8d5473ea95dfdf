import { useState, type ReactNode } from 'react';
import { Button } from './button.js';

/** The start of a long list, and the control that shows more of it. A page's size then follows the reader, not the data. */
export function useFirst<Item>(items: readonly Item[], step: number): [shown: Item[], more: ReactNode] {
  const [limit, setLimit] = useState(step);
  const more = items.length > limit && (
    <div className="row more">
      <small>
        {limit} of {items.length}
      </small>
      <Button onClick={() => setLimit(limit + step)}>Show more</Button>
    </div>
  );
  return [items.slice(0, limit), more];
}
