import { ID, InputType, ObjectType } from 'type-graphql';
import { WHY_NOT_REASONS, type WhyNotReason } from '../base/why-not.ts';
import { DeliveryType } from './delivery.ts';
import { enumOf, Has, MayHave } from './fields.ts';

const WhyNotReasonEnum = enumOf('WhyNotReason', 'What has kept an event from a webhook.', WHY_NOT_REASONS);

@ObjectType('WhyNot', { description: 'Why a webhook has not received an event.' })
export class WhyNotType {
  @Has(() => WhyNotReasonEnum, 'The cause.') reason!: WhyNotReason;
  @Has(() => String, 'The cause in words, with the cure if there is one.') message!: string;
  @MayHave(() => DeliveryType, 'The delivery that the answer is about.') delivery?: DeliveryType;
  @MayHave(() => Date, 'The time that goes with the reason.') at?: Date;
  @Has(() => Boolean, "True when nothing was recorded, and the reason comes from the webhook's settings of today.")
  isInferred!: boolean;
}

@InputType({ description: 'Narrows the feed of events.' })
export class EventFeedFilter {
  @MayHave(() => ID, 'Only those of this tenant.') tenantId?: string | null;
  @MayHave(() => String, 'Only those of exactly this type.') type?: string | null;
  @MayHave(() => Date, 'Only those published at or after this time.') since?: Date | null;
}
