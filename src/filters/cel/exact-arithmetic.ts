import type { Override } from './functions.ts';

const OPERATORS = {
  '+': (a: bigint, b: bigint) => a + b,
  '-': (a: bigint, b: bigint) => a - b,
  '*': (a: bigint, b: bigint) => a * b,
};
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
/** No double is larger. It also keeps repeated products from growing without end. */
const MAX = BigInt(Number.MAX_VALUE);

function isInteger(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || Number.isSafeInteger(value);
}

/**
 * A payload's short integers are doubles, so arithmetic with one is done in doubles. This takes over where that would
 * round an operand or the result.
 */
export function exactArithmetic(operator: keyof typeof OPERATORS): Override {
  return ([a, b]) => {
    if (!isInteger(a) || !isInteger(b) || (typeof a === 'bigint' && typeof b === 'bigint')) return undefined;
    const [x, y] = [Math.abs(Number(a)), Math.abs(Number(b))];
    if (Math.max(x + y, operator === '*' ? x * y : 0) <= Number.MAX_SAFE_INTEGER) return undefined;
    const result = OPERATORS[operator](BigInt(a), BigInt(b));
    const size = result < 0n ? -result : result;
    if (size > MAX) return undefined;
    return size > MAX_SAFE ? result : Number(result);
  };
}
