import { Ctx, Resolver, Root } from 'type-graphql';
import { MayTake } from '../schema/fields.ts';
import { StatsFilter, StatsType } from '../schema/stats.ts';
import type { Call } from '../services/call.ts';
import { oldestDueAt, readStats, type Stats } from '../services/stats.ts';
import { MayGive, Reads } from './operations.ts';

@Resolver(() => StatsType)
export class StatsResolver {
  @Reads('WEBHOOKS_READ', () => StatsType, 'Attempts, failures and latency over time.')
  stats(
    @Ctx() call: Call,
    @MayTake('filter', () => StatsFilter, 'Narrows the figures.') filter: StatsFilter | null,
  ): Promise<Stats> {
    return readStats(call, filter ?? {});
  }

  @MayGive(
    () => Date,
    'Of the deliveries that are next in line at enabled webhooks, when the oldest was queued or came due.',
  )
  oldestDueAt(@Ctx() call: Call, @Root() stats: Stats): Promise<Date | null> {
    return oldestDueAt(call, stats);
  }
}
