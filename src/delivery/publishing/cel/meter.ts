const CHARS_PER_STEP = 8;
/** A search for a longer text than this may have to start over at every character. */
const LINEAR_SEARCH_CHARS = 200;

/** Counts the work of one evaluation in steps and not in time, so that every process comes to the same verdict. */
export class Meter {
  stepsLeft = 0;

  get isSpent(): boolean {
    return this.stepsLeft < 0;
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
  }

  /** Pays, before it is done, for an operator or function on these operands. */
  spendOn(operation: string, operands: unknown[]): void {
    const [left, right] = operands;
    this.spend(2 + operands.length);
    for (const operand of operands) if (typeof operand === 'string') this.read(operand);
    switch (operation) {
      case '==':
      case '!=':
        if (left && right && typeof left === 'object' && typeof right === 'object') this.read(left);
        break;
      case 'in':
        if (Array.isArray(right)) this.read(right);
        break;
      case '+':
        for (const operand of operands) if (Array.isArray(operand)) this.spend(operand.length);
        break;
      case 'contains':
      case 'split':
        if (typeof left !== 'string' || typeof right !== 'string') break;
        if (right.length > LINEAR_SEARCH_CHARS) this.spend((left.length * right.length) / LINEAR_SEARCH_CHARS);
    }
  }

  /** Pays for looking at all of the value. */
  private read(value: unknown): void {
    this.spend(typeof value === 'string' ? 1 + value.length / CHARS_PER_STEP : 1);
    if (!(Array.isArray(value) || value instanceof Map)) return;
    for (const member of value.values()) {
      if (this.isSpent) return;
      this.read(member);
    }
  }
}
