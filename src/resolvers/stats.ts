import { Arg, Authorized, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import { oldestDueAt, readStats, type Stats } from '../features/stats/index.ts';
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

  @FieldResolver(() => Date, {
    description: 'Of the deliveries that are next in line at enabled webhooks, when the oldest was queued or came due.',
    nullable: true,
  })
  oldestDueAt(@Ctx() context: Context, @Root() stats: Stats): Promise<Date | null> {
    return oldestDueAt(context, stats);
  }
}
