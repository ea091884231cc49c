import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

@Entity()
export class RefusedEvent extends Identified {
  @Column('text') tenantId!: string;
  @Column('text') type!: string;
  @Column('text', { nullable: true }) idempotencyKey!: string | null;
  @Column('text', { nullable: true }) orderingKey!: string | null;
  @Column('text', { select: false }) payload?: string;
  @Column('text') reason!: string;
  @Column('timestamptz') refusedAt!: Date;
}
