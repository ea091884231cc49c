import { badInput } from './errors.ts';
import { checkKey } from './text.ts';

const MAX_CHANNELS = 10;

/** The channels of an event or a webhook, each once. They are compared exactly. */
export function checkChannels(field: string, channels: string[]): string[] {
  if (channels.length > MAX_CHANNELS) {
    throw badInput(field, `has ${channels.length} entries. Give at most ${MAX_CHANNELS}.`);
  }
  return [...new Set(channels.map((channel, index) => checkKey(`${field}[${index}]`, channel)))];
}
