/** Unreal's names for keys, from the browser's. A letter is a place on the keyboard, so WASD suits any layout. */
const NAMES: Readonly<Record<string, string>> = {
  Space: 'SpaceBar',
  ShiftLeft: 'LeftShift',
  ShiftRight: 'RightShift',
};
const DIGITS = ['Zero', 'One', 'Two', 'Three', 'Four', 'Five', 'Six', 'Seven', 'Eight', 'Nine'];

/** By `MouseEvent.button`. */
export const MOUSE_BUTTONS = ['LeftMouseButton', 'MiddleMouseButton', 'RightMouseButton'] as const;

const CAPS: Readonly<Record<string, string>> = {
  SpaceBar: 'Space',
  LeftMouseButton: 'Click',
  MiddleMouseButton: 'Middle click',
  RightMouseButton: 'Right click',
  Up: '↑',
  Down: '↓',
  Left: '←',
  Right: '→',
};

export function keyOf(code: string): string {
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  return (digit ? DIGITS[Number(digit)] : NAMES[code]) ?? code.replace(/^(Key|Arrow)/, '');
}

/** What is written on it. */
export function capOf(key: string): string {
  if (DIGITS.includes(key)) return String(DIGITS.indexOf(key));
  return (Object.hasOwn(CAPS, key) && CAPS[key]) || key;
}
