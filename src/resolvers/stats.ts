import { Arg, Authorized, Ctx, FieldResolver, Int, Query, Resolver, Root } from 'type-graphql';
import { MOST_STILL_FAILED } from '../base/still-failed.ts';
import { oldestDueAt, readStats, stillFailed, type Stats } from '../features/stats/index.ts';
import { StatsFilter, StatsType } from '../schema/stats.ts';
import type { Context } from './context.ts';

@Resolver(() => StatsType)
export class StatsResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => StatsType, { description: 'Attempts, failures and latency over time. Needs WEBHOOKS_READ.' })
  stats(
    @Ctx() context: Context,
    @Arg('filter', () => StatsFilter, { description: 'Narrows the figures.', nullable: true })
    filter: StatsFilter | null,
  ): Promise<Stats> {
    return readStats(context, filter ?? {});
  }

  @FieldResolver(() => Int, {
    description: `Deliveries in the log that failed in this range, and have been neither retried nor replayed. At most ${MOST_STILL_FAILED}.`,
  })
  stillFailed(@Ctx() context: Context, @Root() stats: Stats): Promise<number> {
    return stillFailed(context, stats);
  }

  @FieldResolver(() => Date, {
    description: 'Of the deliveries that are next in line at enabled webhooks, when the oldest was queued or came due.',
    nullable: true,
  })
  oldestDueAt(@Ctx() context: Context, @Root() stats: Stats): Promise<Date | null> {
    return oldestDueAt(context, stats);
  }
}
