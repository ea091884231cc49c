import { Column, Entity } from 'typeorm';
import { EventFields } from './event-fields.ts';

@Entity()
export class RefusedEvent extends EventFields {
  @Column('text') reason!: string;
  @Column('timestamptz') refusedAt!: Date;
}
