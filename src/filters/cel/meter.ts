import { isMap, valuesOf } from './values.ts';

/** The most that any payload allows: about 40 ms. */
export const MAX_STEPS = 1_500_000;
const STEPS_PER_MATCH = 4;
const CHARS_PER_STEP = 8;
const STEPS_PER_FIELD = 16;
const STEPS_PER_NAME = 6;
const STEPS_PER_INTEGER = 4;
const STEPS_PER_CONVERSION = 20;
/** These may work on one character at a time, in JavaScript. */
const BY_CHARACTER = ['lowerAscii', 'upperAscii', 'split', 'trim', 'replace'];
/** A search for a longer text than this may have to start over at every character. */
const LINEAR_SEARCH_CHARS = 200;

/** Counts the work of one evaluation in steps and not in time, so that every process comes to the same result. */
export class Meter {
  private steps = 0;
  private stepsLeft = 0;

  start(steps: number): void {
    this.steps = this.stepsLeft = steps;
  }

  get isSpent(): boolean {
    return this.stepsLeft < 0;
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
  }

  spendOnText(chars: number): void {
    this.spend(chars / CHARS_PER_STEP);
  }

  /** Pays for writing an integer's digits, of which a payload's may have hundreds. */
  spendOnInteger(value: bigint): void {
    this.spend(BigInt.asIntN(64, value) === value ? STEPS_PER_INTEGER : value.toString(16).length);
  }

  /** Pays for listing a map's names without their values. */
  spendOnNames(count: number): void {
    this.spend(count * STEPS_PER_NAME);
  }

  /** Pays, before it is done, for an operator or function on these operands. */
  spendOn(operation: string, operands: unknown[]): void {
    const [left, right] = operands;
    this.spend(2 + operands.length);
    for (const operand of operands) {
      if (typeof operand === 'string') this.read(operand);
      else if (typeof operand === 'bigint' && operation === 'string') this.spendOnInteger(operand);
    }
    if (BY_CHARACTER.includes(operation) && typeof left === 'string') this.spend(left.length);
    switch (operation) {
      case '==':
      case '!=':
        if (left && right && typeof left === 'object' && typeof right === 'object') {
          this.read(left);
          this.read(right);
        }
        break;
      case 'in':
        if (!Array.isArray(right)) break;
        this.read(right);
        // A list or map is gone through again for each member.
        if (typeof left === 'object') this.spend(this.costOf(left) * right.length);
        break;
      case '+':
        for (const operand of operands) if (Array.isArray(operand)) this.spend(operand.length);
        break;
      case 'size':
        if (isMap(left)) this.spendOnMembers(left);
        break;
      case 'timestamp':
      case 'string':
        this.spend(STEPS_PER_CONVERSION);
        break;
      case 'contains':
      case 'split':
      case 'replace':
        if (typeof left !== 'string' || typeof right !== 'string') break;
        if (right.length > LINEAR_SEARCH_CHARS) this.spend((left.length * right.length) / LINEAR_SEARCH_CHARS);
    }
  }

  /**
   * Pays for a match in which every thread stays alive to the end, as hardly any does. So that an ordinary pattern can
   * search a small payload's text, the cost counts as its share of `MAX_STEPS`, whatever this payload allows.
   */
  spendOnMatch(text: string, threads: number): void {
    this.spend(STEPS_PER_MATCH + ((text.length * threads) / 2) * (this.steps / MAX_STEPS));
  }

  /** Pays for listing the members of a list or map, and returns them. */
  spendOnMembers(value: unknown): unknown[] {
    const members = this.isSpent ? [] : valuesOf(value);
    this.spend(members.length * (Array.isArray(value) ? 1 : STEPS_PER_FIELD));
    return members;
  }

  /** Pays for looking at all of the value once, and returns what that cost. */
  private costOf(value: unknown): number {
    const before = this.stepsLeft;
    this.read(value);
    return before - this.stepsLeft;
  }

  /** Pays for looking at all of the value. */
  private read(value: unknown): void {
    this.spend(typeof value === 'string' ? 1 + value.length / CHARS_PER_STEP : 1);
    if (typeof value !== 'object') return;
    for (const member of this.spendOnMembers(value)) {
      if (this.isSpent) return;
      this.read(member);
    }
  }
}
