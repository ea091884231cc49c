import { setTimeout as sleep } from 'node:timers/promises';
import { HookwrightError, type Delivery, type Schema } from '../client/index.ts';
import { apiCommand, choicesOf, type ApiFlags } from './shared/command.ts';
import { connect } from './shared/connect.ts';
import { note, showItem, timeOfDay } from './shared/output.ts';
import { interruption } from './shared/signals.ts';

const STATUSES: Schema.DeliveryStatus[] = ['PENDING', 'ATTEMPTING', 'DELIVERED', 'FAILED'];
const RECONNECT_MS = 1000;

interface Flags extends ApiFlags {
  tenant?: string;
  webhook?: string;
  type?: string;
  status?: Schema.DeliveryStatus[];
}

function describe(delivery: Delivery): string {
  const { status, attemptCount, responseStatus, nextAttemptAt } = delivery;
  const attempt = `attempt ${attemptCount}: ${responseStatus ? `status ${responseStatus}` : 'no response'}`;
  const next = status === 'ATTEMPTING' && nextAttemptAt ? `, next at ${timeOfDay(nextAttemptAt)}` : '';
  const columns = [timeOfDay(), status.padEnd(10), delivery.id, delivery.webhookId, delivery.eventType];
  return [...columns, ...(attemptCount > 0 ? [attempt + next] : [])].join('  ');
}

function isGap(error: unknown): boolean {
  return error instanceof HookwrightError && (error.isTemporary || error.code === 'UPDATES_MISSED');
}

async function tail(flags: Flags): Promise<void> {
  const client = await connect(flags);
  const filter = { tenantId: flags.tenant, webhookId: flags.webhook, eventType: flags.type, status: flags.status };
  const signal = interruption();
  let hasStarted = false;
  let isLive = false;
  const onReady = (): void => {
    note(hasStarted ? 'Watching again.' : `Watching deliveries at ${client.url}. Ctrl-C stops.`);
    hasStarted = isLive = true;
  };
  while (!signal.aborted) {
    try {
      for await (const delivery of client.deliveryUpdates(filter, { signal, onReady })) {
        showItem(flags, delivery, describe);
      }
    } catch (error) {
      if (!hasStarted || !isGap(error)) throw error;
    }
    if (isLive && !signal.aborted) note('Lost the stream, so some updates may be missing here. Reconnecting...');
    isLive = false;
    await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
  }
}

export const tailCommand = apiCommand('tail', 'print each change to a delivery as it happens', [
  'hookwright tail',
  'hookwright tail --tenant acme --status ATTEMPTING,FAILED',
  'hookwright tail --json | jq .status',
])
  .option('--tenant <id>', 'only those of this tenant')
  .option('--webhook <id>', 'only those to this webhook')
  .option('--type <type>', 'only those of events of this type')
  .option('--status <statuses>', `only changes to ${STATUSES.join(', ')}`, choicesOf(STATUSES))
  .action(tail);
