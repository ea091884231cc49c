import { badInput, Refusal } from '../../base/errors.ts';
import { checkText } from '../../base/text.ts';
import type { Webhook } from '../../entities/webhook.ts';
import type { WebhookContext } from './deps.ts';
import type { NewWebhook, Owner } from './drafts.ts';
import { checkUid } from './settings.ts';
import type { UpsertKey } from './sql/matches.ts';
import { checkAccess } from './url-and-headers.ts';

export function keyOf({ deps }: WebhookContext, owner: Owner, { uid, url }: NewWebhook): UpsertKey {
  if (uid != null) return { tenantId: owner.id, uid: checkUid(uid) };
  if (url == null) throw badInput('uid', 'is required without a url, as for a destination. Give one of them.');
  try {
    return { tenantId: owner.id, url: checkAccess({ url }, deps.targets.rulesFor(owner)).url };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A webhook may keep a URL that would be refused as a new one. If none has it, creating one refuses it again.
    return { tenantId: owner.id, url: checkText('url', url.trim(), Infinity) };
  }
}

/** Of two webhooks at one URL, an input with no uid means the one that has none. */
export function onlyMatch([first, second]: Webhook[]): Webhook | undefined {
  if (!first || !second || (first.uid === null && second.uid !== null)) return first;
  throw new Refusal(
    'CONFLICT',
    `url: the webhooks ${first.id} and ${second.id} both have it. Give them uids with updateWebhook, and upsert by uid.`,
  );
}
