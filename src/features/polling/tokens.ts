import { randomBytes } from 'node:crypto';
import type { RequestContext } from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import { announce } from '../../db/notifications.ts';
import { isPolled } from '../../destinations/index.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { Poller } from '../../entities/poller.ts';
import { Webhook } from '../../entities/webhook.ts';
import { bearerOf, contextFor, hashOf } from '../keys/index.ts';
import { changeWebhook, refuseDeleted } from '../webhooks/index.ts';
import type { PollContext, PollingDeps } from './deps.ts';

export interface PollToken {
  webhook: Webhook;
  token: string;
}

/** The old token stops at once. Its consumer loses nothing by that, since its place is kept. */
export async function rotatePollToken(context: RequestContext, id: string): Promise<PollToken> {
  const token = `hwp_${randomBytes(24).toString('hex')}`;
  const webhook = await changeWebhook(context, { id, action: 'rotatePollToken' }, async (session, current) => {
    if (!isPolled(refuseDeleted(current))) {
      throw new Refusal(
        'CONFLICT',
        'This webhook is sent to, and has no token. Create one with the destination "poll".',
      );
    }
    await session.orm.upsert(Poller, { id: current.id, tokenHash: hashOf(token) }, ['id']);
    await announce(session, 'webhook', current.id);
  });
  return { webhook, token };
}

function unknownToken(): Refusal {
  return new Refusal(
    'UNAUTHENTICATED',
    'This is not the token of a poll webhook, or it has been replaced or its webhook deleted. Get one with rotatePollToken.',
  );
}

/** The caller that it makes has no scope, and no other route knows its token. */
export async function authenticatePoller<Deps extends PollingDeps>(
  deps: Deps,
  authorization: unknown,
): Promise<RequestContext<Deps>> {
  const tokenHash = hashOf(bearerOf(deps, authorization, 'a poll token as "Authorization: Bearer TOKEN"'));
  const owner = await deps.pollTokens.load(tokenHash.toString('hex'));
  if (!owner) throw unknownToken();
  const unset = { expiresAt: null, revokedAt: null, makerId: null };
  return contextFor(deps, Object.assign(new ApiKey(), unset, owner, { name: 'Poll token', tokenHash, scopes: [] }));
}

/** Read anew before each look at the feed, so that a poll that was waiting stops with its token or webhook. */
export async function loadConsumer({ deps, caller }: PollContext): Promise<{ webhook: Webhook; poller: Poller }> {
  const poller = await deps.db.orm.findOneBy(Poller, { id: caller.id, tokenHash: caller.tokenHash });
  const webhook = poller && (await deps.db.orm.findOneBy(Webhook, { id: poller.id }));
  if (!poller || !webhook || webhook.deletedAt) throw unknownToken();
  if (webhook.disabledAt) {
    throw new Refusal('FORBIDDEN', 'The webhook is disabled. Once it is enabled, go on with the same cursor.');
  }
  return { webhook, poller };
}
