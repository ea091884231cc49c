import { LRUCache } from 'lru-cache';
import { groupBy } from '../base/collections.ts';
import { OPERATIONAL_PREFIX } from '../base/event-types.ts';
import { inSlices, type Work } from '../base/time-slices.ts';
import { maskUrl, maskUrlsIn, maskUrlsInJson, secretsInUrl } from '../base/url-secrets.ts';
import type { AttemptFields } from '../entities/attempt.ts';
import { echoMask } from '../transport/index.ts';
import type { RequestContext } from './context.ts';
import { hasScope } from './permissions.ts';

/*
 * A URL is often a credential, so whoever may not reveal a webhook's signing secret is not shown the secrets in its URL
 * either. They are masked on reading, which covers every stored row and costs sending nothing.
 */

/** Response headers whose whole value is a URL, which may be relative. */
const URL_HEADERS = new Set(['location', 'content-location']);

function maySeeSecrets({ caller }: RequestContext): boolean {
  return hasScope(caller, 'WEBHOOKS_WRITE');
}

export function shownUrl(context: RequestContext, url: string): string {
  return maySeeSecrets(context) ? url : maskUrl(url);
}

/** For messages and reasons, which may quote a URL. */
export function shownText(context: RequestContext, text: string): string {
  return maySeeSecrets(context) ? text : maskUrlsIn(text);
}

/** The operational events that 0.1.0 stored hold whole URLs. Any other payload is its publisher's, and stays as it is. */
export function shownPayload(context: RequestContext, type: string, payload: string): string {
  return type.startsWith(OPERATIONAL_PREFIX) && !maySeeSecrets(context) ? maskUrlsInJson(payload) : payload;
}

/** The attempts of a page or an export mostly share a few URLs. */
const echoMasks = new LRUCache<string, ReturnType<typeof echoMask>>({
  max: 100,
  memoMethod: (url) => echoMask(secretsInUrl(url)),
});

/** Masks the attempt's URL, and its secrets wherever the receiver repeated them or pointed to others. */
function maskAttempt(attempt: AttemptFields): void {
  const { url, responseHeaders, responseBody } = attempt;
  const { location } = responseHeaders;
  const maskQuoted = (text: string): string =>
    maskUrlsIn(location ? text.replaceAll(location, () => maskUrl(location)) : text);
  const { headers, body, error } = echoMasks.memo(url)({
    headers: Object.fromEntries(
      Object.entries(responseHeaders).map(([name, value]) => [
        name,
        URL_HEADERS.has(name) ? maskUrl(value) : maskQuoted(value),
      ]),
    ),
    body: responseBody && maskQuoted(responseBody),
    error: attempt.error && maskQuoted(attempt.error),
  });
  const reason = maskQuoted(attempt.reason);
  Object.assign(attempt, { url: maskUrl(url), responseHeaders: headers, responseBody: body, error, reason });
}

function* maskEach(attempts: AttemptFields[]): Work<void> {
  for (const attempt of attempts) yield maskAttempt(attempt);
}

/** Masks the rows in place and returns them. Runs in time slices, since a tenant's receivers set its cost. */
export async function shownAttempts<Row extends AttemptFields>(
  context: RequestContext,
  attempts: Row[],
): Promise<Row[]> {
  if (maySeeSecrets(context)) return attempts;
  const byTenant = groupBy(attempts, ({ tenantId }) => tenantId);
  await Promise.all([...byTenant].map(([tenantId, rows]) => inSlices(tenantId, maskEach(rows))));
  return attempts;
}
