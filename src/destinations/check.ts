import { badInput, messageOf } from '../base/errors.ts';
import { isStorable } from '../base/text.ts';
import type { DestinationSetting } from '../entities/webhook.ts';
import { check, unknown } from '../policies/validation.ts';
import { MASK, type AddressRules } from '../transport/index.ts';
import { checkHost, hostOf } from '../transport/url.ts';
import type { DestinationModule } from './module.ts';
import type { DestinationRegistry } from './registry.ts';

const FIELD = 'destination.options';
const MAX_OPTIONS_CHARS = 32_768;

export interface DestinationInput {
  use: string;
  /** JSON. */
  options?: string | null;
}

/** A destination, parted for storing. */
export interface CheckedDestination {
  url: string;
  setting: DestinationSetting;
  secrets: Record<string, string>;
}

function parseOptions(text: string): Record<string, unknown> {
  if (text.length > MAX_OPTIONS_CHARS)
    throw badInput(FIELD, `is too long. Use at most ${MAX_OPTIONS_CHARS} characters.`);
  let options: unknown;
  try {
    options = JSON.parse(text, (name, value: unknown) => {
      if (!isStorable(name) || (typeof value === 'string' && !isStorable(value))) throw new Error();
      return value;
    });
  } catch {
    // The parser's message would quote the text, secrets and all.
    throw badInput(FIELD, 'is not JSON, or has a NUL or half a surrogate pair. Give an object, written as JSON.');
  }
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return { ...options };
  throw badInput(FIELD, 'must be an object.');
}

function addressesOf(module: DestinationModule, written: object): URL[] {
  const options = check(module.options, written, ['destination', 'options']);
  try {
    const urls = module.addresses(options).map((address) => new URL(address));
    if (urls.length === 0) throw new Error('there is none');
    for (const url of urls) url.username = url.password = '';
    return urls;
  } catch (error) {
    throw badInput(FIELD, `gives no valid address (${messageOf(error)}). Check the host and port.`);
  }
}

function serverOf({ protocol, host }: URL): string {
  return `${protocol}//${host}`;
}

/** None if the module has changed, and no longer takes the stored options. */
function storedServers(module: DestinationModule, stored?: CheckedDestination): string[] {
  if (stored?.setting.use !== module.name) return [];
  const written = { ...stored.setting.options, ...stored.secrets };
  return module.options.safeParse(written).success ? addressesOf(module, written).map(serverOf) : [];
}

/**
 * The options replace the stored ones whole. A mask stands for the stored secret, so a webhook can be read and saved
 * back, but a stored secret never goes to a server that it was not saved for, where whoever moved it could read it.
 */
export function checkDestination(
  registry: DestinationRegistry,
  input: DestinationInput,
  rules: AddressRules,
  stored?: CheckedDestination,
): CheckedDestination & { hasNewServer: boolean } {
  const module = registry.find(input.use);
  if (!module) throw badInput('destination.use', unknown('destination', input.use, registry.names));
  const options = parseOptions(input.options ?? '{}');
  const secrets: Record<string, string> = {};
  const kept: string[] = [];
  for (const name of module.secrets ?? []) {
    const value = options[name];
    if (value === undefined) continue;
    if (typeof value !== 'string') throw badInput(`${FIELD}.${name}`, 'must be a string.');
    const secret = value === MASK ? stored?.secrets[name] : value;
    if (secret === undefined) throw badInput(`${FIELD}.${name}`, `is ${MASK}, and none is stored. Give the real one.`);
    if (value === MASK) kept.push(name);
    secrets[name] = secret;
    options[name] = MASK;
  }

  const urls = addressesOf(module, { ...options, ...secrets });
  const known = storedServers(module, stored);
  // A known server is not judged again: the address rules may have narrowed since, and sending checks them anyway.
  const added = urls.filter((url) => !known.includes(serverOf(url)));
  for (const url of added) checkHost(FIELD, hostOf(url), rules);
  if (added[0] && kept[0]) {
    throw badInput(`${FIELD}.${kept[0]}`, `is ${MASK}, but was not saved for ${serverOf(added[0])}. Give it again.`);
  }
  return { url: urls[0]!.href, setting: { use: module.name, options }, secrets, hasNewServer: added.length > 0 };
}
