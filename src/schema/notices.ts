import { Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { MailStatus, NoticeKind, WhyNotMailed } from '../entities/notice.ts';
import { enumOf } from './enums.ts';
import { connectionOf, LogFilter } from './paging.ts';

const NoticeKindEnum = enumOf<NoticeKind>('NoticeKind', 'What a notice is about.', {
  FAILING: 'A webhook has failed enough for its policy to say so.',
  DISABLED: 'A policy disabled a webhook.',
  RECOVERED: 'A success closed an incident that had been announced.',
  HALTED: 'Deliveries to a disabled or deleted webhook were given up. One notice stands for many.',
  FILTER_UNDECIDED: "A webhook's filter could not decide on an event, so its delivery failed unsent.",
  TRANSFORM_FAILED: "A webhook's transform failed on an event, so its delivery failed unsent.",
  CERTIFICATE_EXPIRING: "A certificate in a webhook's TLS settings expires within two weeks.",
  MODULE_FAULT: 'A policy module threw or answered nonsense.',
  SERVICE_FAULT: 'A lasting fault of the service, such as a signer that throws, keeps requests from leaving.',
  OUTBOX_REFUSED: 'A row of an outbox could not be published.',
  RETENTION_UNCONFIRMED: 'The config file shortens retention, which waits for `confirmRetention`.',
});

const WhyNotMailedEnum = enumOf<WhyNotMailed>('WhyNotMailed', 'Why a notice has no email.', {
  NO_MAIL_SERVER: 'No mail server was set. The operator sets one with HOOKWRIGHT_SMTP_URL.',
  NO_RECIPIENT: 'The webhook had no `notifyEmails`, and neither its tenant nor `_operator` had `contacts`.',
});

const EmailStatusEnum = enumOf<MailStatus>('EmailStatus', 'How the email of a notice went.', {
  WAITING: 'The mail server has not taken it yet. It will be tried until it is three days old.',
  SENT: 'The mail server took it.',
  REFUSED: 'The mail server refused the address or the message for good.',
  CAPPED: 'Not sent, because the recipient or the tenant had reached a daily cap.',
  EXPIRED: 'The mail server did not take it within three days.',
});

@ObjectType('NoticeEmail', { description: 'The email of a notice to one recipient.' })
export class NoticeEmailType {
  @Field(() => String, {
    description: 'The recipient. Without ADMIN, null for a contact of the tenant or operator.',
    nullable: true,
  })
  address?: string;

  @Field(() => EmailStatusEnum, { description: 'How it went.' })
  status!: MailStatus;

  @Field(() => Int, { description: 'How often it has been tried.' })
  attemptCount!: number;

  @Field(() => String, { description: 'Why the last try failed. Null without ADMIN.', nullable: true })
  error?: string;

  @Field(() => Date, { description: 'When it will be tried, if it is waiting.', nullable: true })
  nextAttemptAt?: Date;

  @Field(() => Date, { description: 'When it was sent or given up.', nullable: true })
  finishedAt?: Date;
}

@ObjectType('Notice', { description: 'Something that people should hear of.' })
export class NoticeType {
  @Field(() => ID, { description: 'Starts with `ntc_`.' })
  id!: string;

  @Field(() => NoticeKindEnum, { description: 'What it is about.' })
  kind!: NoticeKind;

  @Field(() => ID, { description: 'The tenant that it concerns. Null: the operator alone.', nullable: true })
  tenantId?: string;

  @Field(() => ID, { description: 'The webhook that it concerns.', nullable: true })
  webhookId?: string;

  @Field(() => Int, { description: 'For HALTED, the number of deliveries.', nullable: true })
  haltedCount?: number;

  @Field(() => Boolean, { description: 'Whether its emails and operational events have been queued.' })
  isDispatched!: boolean;

  @Field(() => WhyNotMailedEnum, { description: 'Why no email was queued for it.', nullable: true })
  whyNotMailed?: WhyNotMailed;

  @Field(() => Date, { description: 'When it was raised.' })
  createdAt!: Date;
}

export const NoticeConnection = connectionOf('Notice', NoticeType);

@InputType({ description: 'Narrows a list of notices.' })
export class NoticeFilter extends LogFilter {
  @Field(() => ID, { description: 'Only those about this webhook.', nullable: true })
  webhookId?: string | null;

  @Field(() => [NoticeKindEnum], { description: 'Only those of one of these kinds.', nullable: true })
  kind?: NoticeKind[] | null;
}
