import { PrimaryColumn } from 'typeorm';
import { timeOfId } from '../base/ids.ts';

/** A row whose id holds the time at which it was made. */
export abstract class Identified {
  @PrimaryColumn('text') id!: string;

  get createdAt(): Date {
    return timeOfId(this.id);
  }
}
