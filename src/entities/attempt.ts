import { Column, Entity, PrimaryColumn } from 'typeorm';
import { attemptId } from '../base/ids.ts';
import type { AttemptError } from '../base/outcome.ts';
import type { BodyFormat } from './webhook.ts';

@Entity()
export class Attempt {
  @PrimaryColumn('text') deliveryId!: string;
  @PrimaryColumn('integer') cycle!: number;
  @PrimaryColumn('integer') number!: number;
  /** Part of the key, since a request that was in flight at a halt is logged under the same number. */
  @PrimaryColumn('boolean') isHalt!: boolean;
  @Column('text') tenantId!: string;
  @Column('text') webhookId!: string;
  @Column('text', { nullable: true }) batchId!: string | null;
  @Column('text') url!: string;
  /** Null for a halt, which sends nothing. */
  @Column('text', { nullable: true }) format!: BodyFormat | null;
  /** The envelope or transform that its body was made with, if the webhook had one. */
  @Column('text', { nullable: true }) templateId!: string | null;
  /** Only those that cannot be derived from the delivery. */
  @Column('simple-json') requestHeaders!: Record<string, string>;
  @Column('smallint') responseStatus!: number;
  @Column('simple-json') responseHeaders!: Record<string, string>;
  @Column('text', { nullable: true }) responseBody!: string | null;
  @Column('text', { nullable: true }) errorCode!: AttemptError | null;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('integer') latencyMs!: number;
  @Column('text') policyName!: string;
  @Column('integer') policyVersion!: number;
  /** The `byEventType` match that applied. */
  @Column('text', { nullable: true }) rule!: string | null;
  @Column('timestamptz', { nullable: true }) retryAt!: Date | null;
  @Column('text') reason!: string;
  /** When the attempt ended. */
  @Column('timestamptz') createdAt!: Date;

  get id(): string {
    return attemptId(this.deliveryId, this.cycle, this.isHalt ? 'halt' : this.number);
  }

  get isSuccessful(): boolean {
    return this.errorCode === null;
  }
}

/** An attempt as a plain row, which is read several times faster than an entity. */
export type AttemptFields = Omit<Attempt, 'id' | 'isSuccessful'>;
