import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

@Entity()
export class Event extends Identified {
  @Column('text') tenantId!: string;
  @Column('text') type!: string;
  @Column('text', { nullable: true }) idempotencyKey!: string | null;
  @Column('text', { nullable: true }) orderingKey!: string | null;
  /** Text and not jsonb, which would change it. Loaded only when asked for, since it may be a megabyte. */
  @Column('text', { select: false }) payload?: string;
}
