import { Args, Ctx, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { AttemptConnection, AttemptFilter, AttemptType, Decision } from '../schema/attempt.ts';
import { DeliveryType } from '../schema/delivery.ts';
import { MayTake } from '../schema/fields.ts';
import { Header, headerList } from '../schema/header.ts';
import { PageArgs } from '../schema/paging.ts';
import { listAttempts, sentBody, sentHeaders, type Attempt } from '../services/attempts.ts';
import { found, type Call } from '../services/call.ts';
import { findDelivery, type Delivery } from '../services/deliveries.ts';
import { Gives, MayGive, Reads } from './operations.ts';

@Resolver(() => AttemptType)
export class AttemptResolver {
  @Reads('WEBHOOKS_READ', () => AttemptConnection, 'Attempts, newest first.')
  attempts(
    @Ctx() call: Call,
    @MayTake('filter', () => AttemptFilter, 'Narrows the list.') filter: AttemptFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Attempt>> {
    return listAttempts(call, { ...page, filter });
  }

  @Gives(() => DeliveryType, 'What it tried to deliver.')
  async delivery(@Ctx() call: Call, @Root() { deliveryId }: Attempt): Promise<Delivery> {
    return found(await findDelivery(call, deliveryId), 'delivery');
  }

  @Gives(() => [Header], 'As sent, with credentials and custom header values masked.')
  async requestHeaders(@Ctx() call: Call, @Root() attempt: Attempt): Promise<Header[]> {
    return headerList(await sentHeaders(call, attempt));
  }

  @MayGive(() => String, 'As sent. Null for a halt.')
  requestBody(@Ctx() call: Call, @Root() attempt: Attempt): Promise<string | null> {
    return sentBody(call, attempt);
  }

  @Gives(() => [Header], 'As received.')
  responseHeaders(@Root() attempt: Attempt): Header[] {
    return headerList(attempt.responseHeaders);
  }

  @Gives(() => Decision, 'What the policy made of it.')
  decision(@Root() attempt: Attempt): Decision {
    return attempt;
  }
}
