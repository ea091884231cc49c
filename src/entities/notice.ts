import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

export type NoticeKind =
  | 'FAILING'
  | 'DISABLED'
  | 'RECOVERED'
  | 'HALTED'
  | 'FILTER_UNDECIDED'
  | 'TRANSFORM_FAILED'
  | 'CERTIFICATE_EXPIRING'
  | 'MODULE_FAULT'
  | 'SERVICE_FAULT'
  | 'OUTBOX_REFUSED'
  | 'RETENTION_UNCONFIRMED';

export type WhyNotMailed = 'NO_MAIL_SERVER' | 'NO_RECIPIENT';

export type MailStatus = 'WAITING' | 'SENT' | 'REFUSED' | 'CAPPED' | 'EXPIRED';

/** One notice's email to one recipient. */
export interface Mail {
  noticeId: string;
  address: string;
  /** The address is one of the tenant's or the operator's contacts, and not one of the webhook's own. */
  isContact: boolean;
  status: MailStatus;
  attemptCount: number;
  /** Why the last try failed. */
  error: string | null;
  nextAttemptAt: Date | null;
  finishedAt: Date | null;
}

@Entity()
export class Notice extends Identified {
  /** Null when it concerns the operator alone. */
  @Column('text', { nullable: true }) tenantId!: string | null;
  @Column('text', { nullable: true }) webhookId!: string | null;
  @Column('text') kind!: NoticeKind;
  @Column('text') message!: string;
  /** How many deliveries a HALTED notice stands for. */
  @Column('integer', { nullable: true }) haltedCount!: number | null;
  /** Caused by the delivery of an operational event. Publishing it as another such event could loop. */
  @Column('boolean') isQuiet!: boolean;
  @Column('boolean') isDispatched!: boolean;
  @Column('text', { nullable: true }) whyNotMailed!: WhyNotMailed | null;
}
