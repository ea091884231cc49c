import { Column } from 'typeorm';
import { Identified } from './identified.ts';

/** What a publisher gives, whether the event was accepted or refused. */
export abstract class EventFields extends Identified {
  @Column('text') tenantId!: string;
  @Column('text') type!: string;
  @Column('text', { nullable: true }) idempotencyKey!: string | null;
  @Column('text', { nullable: true }) orderingKey!: string | null;
  /** The publisher's own id, which receivers get in place of `id`. */
  @Column('text', { nullable: true }) messageId!: string | null;
  @Column('text', { array: true }) channels!: string[];
  @Column('text', { nullable: true }) traceparent!: string | null;
  /** Text and not jsonb, which would change it. Loaded only when asked for, since it may be a megabyte. */
  @Column('text', { select: false }) payload?: string;
}
