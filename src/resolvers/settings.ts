import { Ctx, Resolver } from 'type-graphql';
import { MayTake } from '../schema/fields.ts';
import { CONFIRM_DELETION } from '../schema/policy.ts';
import { SettingsType } from '../schema/settings.ts';
import type { Call } from '../services/call.ts';
import { confirmRetention, describeUnconfirmed } from '../services/retention/unconfirmed.ts';
import { readSettings, setPaused, type Settings } from '../services/settings.ts';
import { Changes, MayGive, Reads } from './operations.ts';

@Resolver(() => SettingsType)
export class SettingsResolver {
  @Reads('ADMIN', () => SettingsType, 'The settings that can be changed while the service runs.')
  settings(@Ctx() call: Call): Promise<Settings> {
    return readSettings(call);
  }

  @Changes('ADMIN', () => SettingsType, 'Stops all sending, in every process. Publishing goes on.')
  pauseSending(@Ctx() call: Call): Promise<Settings> {
    return setPaused(call, true);
  }

  @Changes('ADMIN', () => SettingsType, 'Ends a pause, and sends what has waited.')
  resumeSending(@Ctx() call: Call): Promise<Settings> {
    return setPaused(call, false);
  }

  @MayGive(() => String, 'What the configured retention would delete sooner. It waits for `confirmRetention`.')
  unconfirmedRetention(@Ctx() call: Call): Promise<string | null> {
    return describeUnconfirmed(call);
  }

  @Changes('ADMIN', () => Boolean, 'Puts in force a shorter retention from the config file. False if there was none.')
  confirmRetention(
    @Ctx() call: Call,
    @MayTake('confirmDeletion', () => Boolean, CONFIRM_DELETION) confirmDeletion?: boolean | null,
  ): Promise<boolean> {
    return confirmRetention(call, confirmDeletion);
  }
}
