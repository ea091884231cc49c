import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';
import type { DisabledBy } from './webhook.ts';

export type RecoveryStatus = 'RUNNING' | 'DONE' | 'CANCELLED';

@Entity()
export class Recovery extends Identified {
  @Column('text') tenantId!: string;
  @Column('text') webhookId!: string;
  @Column('timestamptz') since!: Date;
  @Column('timestamptz', { nullable: true }) until!: Date | null;
  @Column('boolean') backfill!: boolean;
  @Column('double precision', { nullable: true }) ratePerSecond!: number | null;
  @Column('text') status!: RecoveryStatus;
  @Column('text', { nullable: true }) cancelReason!: string | null;
  @Column('integer') total!: number;
  @Column('integer') queued!: number;
  @Column('timestamptz', { nullable: true }) finishedAt!: Date | null;
  /** Who had disabled the webhook when the recovery was asked for. If another disables it later, it stays disabled. */
  @Column('text', { nullable: true }) lifts!: DisabledBy | null;
  /** Null once nothing is left to do, which for a cancelled recovery is later than `finishedAt`. */
  @Column('text', { nullable: true }) stage!: 'PREPARING' | 'SCANNING' | 'QUEUEING' | 'RETURNING' | null;
  /** How far the stage has come: a delivery while preparing, an event while scanning or queueing. */
  @Column('text') afterId!: string;
  /** Where the range of events ends. Fixed once the webhook is enabled. */
  @Column('text', { nullable: true }) endId!: string | null;
  /** The earliest time at which `ratePerSecond` lets the next event be queued. */
  @Column('timestamptz') nextAt!: Date;
}
