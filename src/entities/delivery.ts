import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

export const DELIVERY_STATUSES = ['PENDING', 'ATTEMPTING', 'DELIVERED', 'FAILED'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** The part of a delivery that changes. */
export type DeliveryState = Pick<
  Delivery,
  'cycle' | 'attemptCount' | 'responseStatus' | 'nextAttemptAt' | 'deliveredAt' | 'failedAt'
>;

export function statusOf(state: DeliveryState): DeliveryStatus {
  if (state.deliveredAt) return 'DELIVERED';
  if (state.failedAt) return 'FAILED';
  return state.attemptCount > 0 ? 'ATTEMPTING' : 'PENDING';
}

@Entity()
export class Delivery extends Identified {
  @Column('text') tenantId!: string;
  @Column('text') webhookId!: string;
  @Column('text') eventId!: string;
  @Column('text') eventType!: string;
  @Column('integer') cycle!: number;
  @Column('integer') attemptCount!: number;
  /** Of the last request in this cycle. */
  @Column('smallint', { nullable: true }) responseStatus!: number | null;
  @Column('timestamptz', { nullable: true }) nextAttemptAt!: Date | null;
  @Column('timestamptz', { nullable: true }) deliveredAt!: Date | null;
  @Column('timestamptz', { nullable: true }) failedAt!: Date | null;

  get status(): DeliveryStatus {
    return statusOf(this);
  }

  get finishedAt(): Date | null {
    return this.deliveredAt ?? this.failedAt;
  }
}
