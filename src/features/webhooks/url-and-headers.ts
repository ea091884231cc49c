import { badInput } from '../../base/errors.ts';
import { maskUrl } from '../../base/url-secrets.ts';
import { checkHeader, MASK, parseWebhookUrl, type AddressRules } from '../../transport/index.ts';

const MAX_HEADERS = 32;

/** Where a webhook's requests go, and the credentials that they carry there. */
export interface Access {
  /** With any password masked. */
  url: string;
  password: string | null;
  headers: Record<string, string>;
}

export interface AccessInput {
  url?: string | null;
  headers?: { name: string; value?: string | null }[] | null;
}

/**
 * Merges the input into the stored URL and headers. A mask stands for the stored value, so a webhook can be read and saved back.
 * Stored credentials never follow the URL to another origin, where whoever moved it could read them.
 */
export function checkAccess(input: AccessInput, rules: AddressRules, stored?: Access): Access {
  if (input.url === null) throw badInput('url', 'cannot be cleared. Give a URL, or leave it out.');
  // An unchanged URL is not judged again: the address rules may have narrowed since, and sending checks them anyway.
  const isKept = input.url === undefined || isShownFormOf(stored, input.url.trim());
  const { url, password } = isKept ? stored! : parseWebhookUrl(input.url!, rules);
  if (!isKept) refuseMaskedParts(url);
  const usable = stored && new URL(stored.url).origin === new URL(url).origin ? stored : undefined;
  const headers = checkHeaders(input.headers, stored?.headers ?? {}, usable !== undefined);
  if (password !== MASK) return { url, password, headers };
  if (usable?.password && userOf(usable.url) === userOf(url)) return { url, password: usable.password, headers };
  throw badInput('url', `has ${MASK} for a password, and none is stored for that origin and user. Give the real one.`);
}

function isShownFormOf(stored: Access | undefined, url: string): boolean {
  return stored !== undefined && (url === stored.url || url === maskUrl(stored.url));
}

/** In a URL that was edited, nothing tells which stored token a mask stands for. */
function refuseMaskedParts(url: string): void {
  const { username, password, pathname, search } = new URL(url);
  // A user name with no password is itself stored as the password.
  if (![password && username, pathname, search].some((part) => part.includes(MASK))) return;
  throw badInput(
    'url',
    `has ${MASK} in its user name, path or query. Give the real values, which a key with WEBHOOKS_WRITE can read.`,
  );
}

function userOf(url: string): string {
  const { username, password } = new URL(url);
  return `${username}:${password}`;
}

function checkHeaders(
  inputs: AccessInput['headers'],
  stored: Record<string, string>,
  isSameOrigin: boolean,
): Record<string, string> {
  if (inputs === null) return {};
  // By lower-case name, since HTTP ignores case. Each is stored and sent as last typed, since some receivers do not.
  const headers = new Map(Object.entries(stored).map((header) => [header[0].toLowerCase(), header]));
  const given = new Set<string>();
  for (const [index, input] of (inputs ?? []).entries()) {
    const field = `headers[${index}]`;
    const { name, value } = checkHeader(field, input.name, input.value ?? '');
    const key = name.toLowerCase();
    if (given.has(key)) throw badInput(field, `repeats ${name}. Give each header once.`);
    given.add(key);
    const kept = isSameOrigin ? headers.get(key) : undefined;
    if (input.value == null) headers.delete(key);
    else if (value !== MASK) headers.set(key, [name, value]);
    else if (kept) headers.set(key, [name, kept[1]]);
    else {
      throw badInput(field, `has ${MASK} for ${name}, and no value is stored for that origin. Give the real one.`);
    }
  }
  const left = Object.keys(stored).filter((name) => !given.has(name.toLowerCase()));
  if (!isSameOrigin && left.length > 0) {
    throw badInput('headers', `the URL moves to another origin. Give ${left.join(', ')} again, or null to remove.`);
  }
  if (headers.size > MAX_HEADERS) throw badInput('headers', `would be ${headers.size}. Keep at most ${MAX_HEADERS}.`);
  return Object.fromEntries(headers.values());
}
