import pMap from 'p-map';
import { maskUrl, maskUrlsIn } from '../../../base/url-secrets.ts';
import { onlyField } from '../../../client/api.ts';
import type { CreateWebhookInput } from '../../../client/generated/schema.ts';
import { CommandError } from '../../shared/errors.ts';
import { count } from '../../shared/output.ts';
import { deletion, firstOfEach, type Change, type KindPlan, type Planning, type Step } from '../changes.ts';
import type { Entry } from '../state.ts';
import { batchesOf } from './webhook-batches.ts';

type WebhookEntry = Entry<CreateWebhookInput>;

interface Result {
  outcome: 'CREATED' | 'UPDATED' | 'UNCHANGED' | 'REFUSED';
  changedFields: string[];
  webhookId?: string | null;
  roomLeft?: number | null;
  error?: { message: string } | null;
}

const UPSERT = `mutation ($inputs: [CreateWebhookInput!]!, $dryRun: Boolean, $confirmDeletion: Boolean) {
  upsertWebhooks(inputs: $inputs, dryRun: $dryRun, confirmDeletion: $confirmDeletion) { results { outcome changedFields webhookId roomLeft error { message } } }
}`;

/** The fields whose values are shown. Any other may hold a secret. */
const PLAIN_FIELDS = [
  ...['description', 'subscribedEvents', 'channels', 'filter', 'policy', 'format', 'batchSize', 'ordered', 'signer'],
  ...['signatureScheme', 'maxConcurrency', 'ratePerSecond', 'notifyEmails', 'disabled', 'envelope'],
];

function nameOf({ tenantId, uid, url }: Pick<CreateWebhookInput, 'tenantId' | 'uid' | 'url'>): string {
  return `${uid ?? maskUrl(url ?? '')} of ${tenantId}`;
}

function changeOf({ input, written }: WebhookEntry, { outcome, changedFields }: Result): Change {
  const shown: CreateWebhookInput & Record<string, unknown> = { ...input, ...written };
  const isNew = outcome === 'CREATED';
  const naming = ['tenantId', input.uid == null ? 'url' : 'uid'];
  const given = Object.keys(input).filter((name) => shown[name] != null && !naming.includes(name));
  const fields = (isNew ? given : changedFields).toSorted().map((name) => {
    if (name === 'url') return { name, to: maskUrl(shown.url ?? '') };
    return PLAIN_FIELDS.includes(name) ? { name, to: shown[name] } : { name };
  });
  return { action: isNew ? 'create' : 'update', kind: 'webhook', name: nameOf(shown), fields };
}

async function upsert({ client, flags }: Planning, inputs: CreateWebhookInput[], dryRun: boolean): Promise<Result[]> {
  return onlyField<{ results: Result[] }>(
    await client.request(UPSERT, { inputs, dryRun, confirmDeletion: flags.confirmDeletion }),
  ).results;
}

/** What an upsert will do once the policies and tenants that the plan makes are there. */
async function predict(planning: Planning, inputs: CreateWebhookInput[]): Promise<Result[]> {
  const { client, pending } = planning;
  const hasNewPolicy = ({ policy }: CreateWebhookInput): boolean => policy != null && pending.policies.has(policy);
  const checkable = inputs.map((input) => (hasNewPolicy(input) ? { ...input, policy: undefined } : input));
  const amend = async (result: Result, index: number): Promise<Result> => {
    const input = inputs[index]!;
    const { tenantId, uid } = input;
    if (pending.networksOfTenants.has(tenantId!) && result.error?.message.includes('HOOKWRIGHT_ALLOW_NETWORKS')) {
      const { value: current } = uid == null ? { value: null } : await client.webhooks({ tenantId, uid }).next();
      return { outcome: current ? 'UPDATED' : 'CREATED', changedFields: Object.keys(input), webhookId: current?.id };
    }
    if (!hasNewPolicy(input) || result.outcome === 'CREATED') return result;
    return { ...result, outcome: 'UPDATED', changedFields: [...result.changedFields, 'policy'] };
  };
  return pMap(await upsert(planning, checkable, true), amend, { concurrency: 1 });
}

/** Each batch is checked as if it were the only one, so a tenant's room has to be counted down across them. */
function refusePastRoom(checked: [WebhookEntry, Result][]): void {
  const rooms = new Map<unknown, number>();
  for (const [{ input }, result] of checked) {
    if (result.roomLeft == null) continue;
    const room = rooms.get(input.tenantId) ?? result.roomLeft + 1;
    rooms.set(input.tenantId, room - 1);
    if (room < 1)
      result.error = { message: 'Its tenant would have too many webhooks. Raise limits.webhooksPerTenant.' };
  }
}

async function save(planning: Planning, entries: WebhookEntry[]): Promise<void> {
  const results = await upsert(
    planning,
    entries.map(({ input }) => input),
    false,
  );
  const refusals = results.flatMap(({ error }, index) => (error ? `${entries[index]!.origin}: ${error.message}` : []));
  if (refusals.length > 0) throw new CommandError(maskUrlsIn(refusals.join('\n')));
}

async function unwantedIn({ client }: Planning, tenantIds: Set<string>, wanted: Map<string, unknown>): Promise<Step[]> {
  const steps: Step[] = [];
  for (const tenantId of tenantIds) {
    for await (const webhook of client.webhooks({ tenantId })) {
      if (wanted.has(webhook.id)) continue;
      steps.push(deletion('webhook', `${nameOf(webhook)} (${webhook.id})`, () => client.deleteWebhook(webhook.id)));
    }
  }
  return steps;
}

/** Prunes only in the tenants that are named, here or by a webhook: other customers' webhooks are their own affair. */
export async function planWebhooks(planning: Planning, given: WebhookEntry[], tenantIds: string[]): Promise<KindPlan> {
  const { client, flags, problems } = planning;
  const ownTenant = onlyField<{ tenantId: string | null }>(await client.request('{ me { tenantId } }')).tenantId;
  const entries = firstOfEach(
    planning,
    given.map((entry) => ({
      ...entry,
      input: { ...entry.input, tenantId: entry.input.tenantId?.trim() ?? ownTenant ?? 'default' },
    })),
    ({ tenantId, uid, url }) => JSON.stringify([tenantId, uid?.trim() ?? [url?.trim()]]),
    ({ uid }) => (uid == null ? 'tenant and URL, and no uid,' : 'tenant and uid'),
  );
  const batches = batchesOf([...entries.values()]);
  let done = 0;
  const check = async (batch: WebhookEntry[]): Promise<[WebhookEntry, Result][]> => {
    const results = await predict(
      planning,
      batch.map(({ input }) => input),
    );
    planning.report(`Checked ${(done += batch.length).toLocaleString('en')} of ${count(entries.size, 'webhook')}`);
    return batch.map((entry, index) => [entry, results[index]!]);
  };

  const checked = (await pMap(batches, check, { concurrency: 2 })).flat();
  refusePastRoom(checked);
  const origins = new Map<string, string>();
  const changes = new Map<WebhookEntry, Change>();
  for (const [entry, result] of checked) {
    const { origin } = entry;
    const other = result.webhookId && origins.get(result.webhookId);
    if (result.webhookId) origins.set(result.webhookId, origin);
    if (result.error) problems.push({ origin, message: maskUrlsIn(result.error.message) });
    else if (other)
      problems.push({ origin, message: `is the same webhook as ${other}. Keep one, or give each a uid.` });
    else if (result.outcome !== 'UNCHANGED') changes.set(entry, changeOf(entry, result));
  }
  // One with no uid goes first, or it would be taken for a webhook that an earlier batch has made at the same URL.
  const ordered = [...changes.keys()].sort(
    (one, other) => Number(one.input.uid != null) - Number(other.input.uid != null),
  );
  const saves = batchesOf(ordered).map((batch) => [
    { changes: batch.map((entry) => changes.get(entry)!), run: () => save(planning, batch) },
  ]);
  const named = new Set([...tenantIds, ...[...entries.values()].map(({ input }) => input.tenantId)]);
  const deletions = flags.prune ? await unwantedIn(planning, named, origins) : [];
  return { saves, deletions: [deletions], unchanged: entries.size - changes.size };
}
