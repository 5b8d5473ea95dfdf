type Binary = (left: number, right: number) => number;

export const UNARY_OPERATORS: ReadonlyMap<string, (value: number) => number> = new Map([
  ['-', (value: number) => 0 - value],
  ['+', (value: number) => value],
  ['!', (value: number) => Number(!value)],
]);

/** A comparison gives 1 or 0. `&&` and `||` are not here, because they may skip their right side. */
export const BINARY_OPERATORS: ReadonlyMap<string, Binary> = new Map<string, Binary>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['<', (a, b) => Number(a < b)],
  ['<=', (a, b) => Number(a <= b)],
  ['>', (a, b) => Number(a > b)],
  ['>=', (a, b) => Number(a >= b)],
  ['==', (a, b) => Number(a === b)],
  ['!=', (a, b) => Number(a !== b)],
  ['===', (a, b) => Number(a === b)],
  ['!==', (a, b) => Number(a !== b)],
]);

interface MathFunction {
  readonly least: number;
  readonly most: number;
  readonly compute: (...values: number[]) => number;
}

const taking = (count: number, compute: MathFunction['compute']): MathFunction => ({
  least: count,
  most: count,
  compute,
});

export const MATH_FUNCTIONS: ReadonlyMap<string, MathFunction> = new Map([
  ['min', { least: 1, most: 64, compute: Math.min }],
  ['max', { least: 1, most: 64, compute: Math.max }],
  ['clamp', taking(3, (value = 0, low = 0, high = 0) => Math.max(low, Math.min(high, value)))],
  ['floor', taking(1, Math.floor)],
  ['ceil', taking(1, Math.ceil)],
  ['round', taking(1, Math.round)],
  ['abs', taking(1, Math.abs)],
  ['sqrt', taking(1, Math.sqrt)],
  ['pow', taking(2, Math.pow)],
]);
