import { messageOf } from '../../base/errors.ts';
import type { Webhook } from '../../client/index.ts';
import type { ApiFlags } from '../shared/command.ts';
import { connect } from '../shared/connect.ts';
import { CommandError } from '../shared/errors.ts';
import { note, oneLine } from '../shared/output.ts';

/** Tells the user of a webhook that the command has made, and returns the way to remove it. */
export function keepUntilStopped(flags: ApiFlags, webhook: Pick<Webhook, 'id' | 'tenantId'>): () => Promise<void> {
  note(`Made the webhook ${webhook.id} in the tenant ${oneLine(webhook.tenantId)}. It is deleted when this stops.`);
  return async () => {
    try {
      // A service that has restarted meanwhile has left a new key in its data folder.
      await (await connect(flags)).deleteWebhook(webhook.id);
    } catch (error) {
      throw new CommandError(`The webhook ${webhook.id} is left behind, so delete it yourself. ${messageOf(error)}`);
    }
  };
}
