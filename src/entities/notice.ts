import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

export const NOTICE_KINDS = ['FAILING', 'DISABLED', 'RECOVERED', 'HALTED', 'MODULE_FAULT', 'OUTBOX_REFUSED'] as const;
export type NoticeKind = (typeof NOTICE_KINDS)[number];

@Entity()
export class Notice extends Identified {
  /** Null when it concerns the operator alone. */
  @Column('text', { nullable: true }) tenantId!: string | null;
  @Column('text', { nullable: true }) webhookId!: string | null;
  @Column('text') kind!: NoticeKind;
  @Column('text') message!: string;
  /** Caused by an operational event, so it must not become one. */
  @Column('boolean') isQuiet!: boolean;
  @Column('boolean') isDispatched!: boolean;
}
