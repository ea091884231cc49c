import { Arg, Authorized, Ctx, FieldResolver, Mutation, Query, Resolver } from 'type-graphql';
import { confirmRetention, describeUnconfirmed } from '../features/retention/index.ts';
import { isSendingPaused, readSettings, setPaused, type Settings } from '../features/settings/index.ts';
import { CONFIRM_DELETION } from '../schema/policy-store.ts';
import { SettingsType } from '../schema/settings.ts';
import type { Context } from './context.ts';

@Resolver(() => SettingsType)
export class SettingsResolver {
  @Authorized()
  @Query(() => Boolean, { description: 'Whether the operator has paused all sending.' })
  isSendingPaused(@Ctx() context: Context): Promise<boolean> {
    return isSendingPaused(context);
  }

  @Authorized('ADMIN')
  @Query(() => SettingsType, { description: 'The settings that can be changed while the service runs. Needs ADMIN.' })
  settings(@Ctx() context: Context): Promise<Settings> {
    return readSettings(context);
  }

  @Authorized('ADMIN')
  @Mutation(() => SettingsType, {
    description: 'Stops all sending, in every process. Publishing goes on. Needs ADMIN.',
  })
  pauseSending(@Ctx() context: Context): Promise<Settings> {
    return setPaused(context, true);
  }

  @Authorized('ADMIN')
  @Mutation(() => SettingsType, { description: 'Ends a pause, and sends what has waited. Needs ADMIN.' })
  resumeSending(@Ctx() context: Context): Promise<Settings> {
    return setPaused(context, false);
  }

  @FieldResolver(() => String, {
    description: 'What the configured retention would delete sooner. It waits for `confirmRetention`.',
    nullable: true,
  })
  unconfirmedRetention(@Ctx() context: Context): Promise<string | null> {
    return describeUnconfirmed(context);
  }

  @Authorized('ADMIN')
  @Mutation(() => Boolean, {
    description: 'Puts in force a shorter retention from the config file. False if there was none. Needs ADMIN.',
  })
  confirmRetention(
    @Ctx() context: Context,
    @Arg('confirmDeletion', () => Boolean, { description: CONFIRM_DELETION, nullable: true })
    confirmDeletion?: boolean | null,
  ): Promise<boolean> {
    return confirmRetention(context, confirmDeletion);
  }
}
