import { isOperational } from './event-types.ts';

/**
 * Whether a webhook with these channels may get the event. Operational events have no channels, and only reach a
 * webhook that asks for them by name, so channels do not keep them from it.
 */
export function isInChannels(channels: string[], event: { type: string; channels: string[] }): boolean {
  return channels.length === 0 || isOperational(event.type) || event.channels.some((one) => channels.includes(one));
}
