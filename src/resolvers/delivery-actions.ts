import { Ctx, Resolver } from 'type-graphql';
import { DeliveryType, RetryFailedResult } from '../schema/delivery.ts';
import { IdOf, MayTake } from '../schema/fields.ts';
import type { Call } from '../services/call.ts';
import type { Delivery } from '../services/deliveries.ts';
import { attemptNow, cancelDelivery, replay, retry, retryFailed } from '../services/delivery-actions.ts';
import { Changes } from './operations.ts';

@Resolver()
export class DeliveryActionResolver {
  @Changes(
    'WEBHOOKS_WRITE',
    () => DeliveryType,
    'Starts a new cycle, from attempt 1, for a FAILED delivery inside its resend window; CONFLICT otherwise.',
  )
  retry(@Ctx() call: Call, @IdOf('delivery', 'deliveryId') id: string): Promise<Delivery> {
    return retry(call, id);
  }

  @Changes('WEBHOOKS_WRITE', () => RetryFailedResult, 'Does `retry` for every delivery of the webhook that allows it.')
  retryFailed(
    @Ctx() call: Call,
    @IdOf('webhook', 'webhookId') id: string,
    @MayTake('since', () => Date, 'Only those that failed at or after this time.') since?: Date | null,
  ): Promise<RetryFailedResult> {
    return retryFailed(call, id, since);
  }

  @Changes('WEBHOOKS_WRITE', () => DeliveryType, 'Brings the next attempt of an ATTEMPTING delivery forward to now.')
  attemptNow(@Ctx() call: Call, @IdOf('delivery', 'deliveryId') id: string): Promise<Delivery> {
    return attemptNow(call, id);
  }

  @Changes('WEBHOOKS_WRITE', () => DeliveryType, 'Ends an unfinished delivery as FAILED, with a HALTED attempt.')
  cancelDelivery(@Ctx() call: Call, @IdOf('delivery', 'deliveryId') id: string): Promise<Delivery> {
    return cancelDelivery(call, id);
  }

  @Changes('WEBHOOKS_WRITE', () => DeliveryType, 'Sends the event of any delivery again, as a new delivery.')
  replay(@Ctx() call: Call, @IdOf('delivery', 'deliveryId') id: string): Promise<Delivery> {
    return replay(call, id);
  }
}
