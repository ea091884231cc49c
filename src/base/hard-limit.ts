import { Refusal } from './errors.ts';

/** A limit that waiting does not cure, for which HTTP's 429 would invite the caller to send the same again. */
export class HardLimit extends Refusal {
  constructor(message: string) {
    super('LIMIT_EXCEEDED', message);
  }
}
