import { describe, expect, it } from 'vitest';
import { fillOf, lookIn, Looks } from './looks.js';

describe('a look', () => {
  it('is read with defaults, and takes only hex as a colour', () => {
    expect(lookIn({ shape: 'Circle', radius: 5, color: '#f80', opacity: 7 })).toMatchObject({
      width: 10,
      height: 10,
      color: '#ff8800',
      opacity: 1,
      layer: 0,
    });
    expect(lookIn({ shape: 'Box', width: 2, height: 3, color: 'url(x)' })?.color).toBe('#8891a5');
  });

  it.each([
    null,
    'Circle',
    [],
    { shape: 'Star' },
    { shape: 'Circle', radius: -1 },
    { shape: 'Box', width: 2 },
  ])('is not drawn from %j', (look) =>
    expect(new Looks().of({ components: [{ properties: { look } }] })).toEqual([]),
  );

  it('keeps its bar between empty and full, and has none without the attribute', () => {
    const system = { attributes: { Life: { current: 30 }, Most: { current: 120 }, None: { current: 0 } } };
    const fills = ['Most', 10, 'None', 'Missing'].map((max) => fillOf({ attribute: 'Life', max }, system));
    expect(fills).toEqual([0.25, 1, undefined, undefined]);
  });
});
