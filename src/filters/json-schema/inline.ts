import { compileSchema, type Validate } from './compile.ts';
import { TooHeavy } from './guard.ts';

const MAX_SCHEMA_CHARS = 100_000;
/** One keyword may read the whole payload between two calls of the guard. */
const MAX_PAYLOAD_CHARS = 128 * 1024;
/** Of one match of a pattern, and of the whole compilation. */
const MAX_COST = 500_000;
const MAX_MS = 20;

/** A schema applied on the event loop, for as long as that is quick. */
export class InlineSchema {
  /** Made when it is first needed, so a large catalogue does not slow the start. Null if that is too heavy. */
  private validate: Validate | null | undefined;
  private compileCost = 0;
  private endsAt = 0;

  constructor(readonly text: string) {}

  /** As `Validate`, or undefined if it takes a thread to tell. */
  problemOf(value: unknown, payloadChars: number): string | null | undefined {
    if (this.text.length > MAX_SCHEMA_CHARS || payloadChars > MAX_PAYLOAD_CHARS) return undefined;
    try {
      if (this.validate === undefined) {
        this.validate = null;
        this.validate = compileSchema(this.text, (cost) => this.guard(cost));
      }
      this.endsAt = performance.now() + MAX_MS;
      return this.validate?.(value);
    } catch (error) {
      if (error instanceof TooHeavy) return undefined;
      throw error;
    }
  }

  /** Compiling is judged by cost alone: it happens once, and one pause of the process should not decide for good. */
  private guard(cost = 0): void {
    const isHeavy = this.validate
      ? cost > MAX_COST || performance.now() > this.endsAt
      : (this.compileCost += cost) > MAX_COST;
    if (isHeavy) throw new TooHeavy();
  }
}
