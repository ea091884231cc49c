import { Ctx, Resolver } from 'type-graphql';
import { SettingsType } from '../schema/settings.ts';
import type { Call } from '../services/call.ts';
import { readSettings, setPaused, type Settings } from '../services/settings.ts';
import { Changes, Reads } from './operations.ts';

@Resolver()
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
}
