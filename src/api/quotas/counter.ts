import { Refusal } from '../../base/errors.ts';

/** Counts what is open, and refuses more than `most`. */
export class Counter {
  private count = 0;

  constructor(
    private readonly most: number,
    private readonly problem: string,
  ) {}

  /** Returns the function to call, once, when it has ended. */
  open(weight = 1): () => void {
    if (this.count + weight > this.most) throw new Refusal('LIMIT_EXCEEDED', this.problem);
    this.count += weight;
    return () => void (this.count -= weight);
  }
}
