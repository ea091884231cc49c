import pMap from 'p-map';
import { onlyField } from '../../../client/api.ts';
import { count } from '../../shared/output.ts';
import {
  CALLS_AT_ONCE,
  checked,
  differences,
  firstOfEach,
  type KindPlan,
  type Planning,
  type Step,
} from '../changes.ts';
import type { DesiredTenant, Entry } from '../state.ts';

const FIELDS = 'id name contacts allowNetworks maxConcurrency grantedEvents policy: policyName';
const LIST = `query ($after: String) {
  tenants(first: 100, after: $after) { nodes { ${FIELDS} } pageInfo { hasNextPage endCursor } }
}`;
const SAVE = `mutation ($id: ID!, $input: TenantInput!, $dryRun: Boolean) {
  saveTenant(id: $id, input: $input, dryRun: $dryRun) { ${FIELDS} }
}`;
const ASSIGN = `mutation ($id: ID!, $policy: String, $confirmDeletion: Boolean) {
  assignPolicy(tenantId: $id, name: $policy, confirmDeletion: $confirmDeletion) { name }
}`;

/** Null if there is nothing to do, or the entry is refused. */
async function planTenant(
  planning: Planning,
  entry: Entry<DesiredTenant>,
  current?: DesiredTenant,
): Promise<Step | null> {
  const { client, flags, pending } = planning;
  const { id, policy, ...input } = entry.input;
  if (current && differences(current, { ...current, ...entry.input }).length === 0) return null;
  const draft = await checked(planning, entry, () => client.request(SAVE, { id, input, dryRun: true }));
  if (!draft) return null;
  const saved = { ...onlyField<DesiredTenant>(draft), ...(policy !== undefined && { policy }) };
  const fields = differences(current, saved).filter(({ name }) => name !== 'id');
  if (current && fields.length === 0) return null;
  const has = (field: string): boolean => fields.some(({ name }) => name === field);
  if (has('allowNetworks')) pending.networksOfTenants.add(saved.id);
  return {
    changes: [{ action: current ? 'update' : 'create', kind: 'tenant', name: saved.id, fields }],
    async run() {
      await client.request(SAVE, { id, input });
      if (has('policy')) await client.request(ASSIGN, { id, policy, confirmDeletion: flags.confirmDeletion });
    },
  };
}

async function checkPolicyNames(
  { client, pending, problems }: Planning,
  entries: Entry<DesiredTenant>[],
): Promise<void> {
  const saved = onlyField<{ name: string }[]>(await client.request('{ policies { name } }'));
  const names = new Set([...saved.map(({ name }) => name), ...pending.policies]);
  for (const { origin, input } of entries) {
    if (input.policy == null || names.has(input.policy)) continue;
    problems.push({ origin, message: `policy: there is no policy "${input.policy}". See "hookwright policy list".` });
  }
}

/** Never deletes, since that would erase the tenant's events and logs for good. */
export async function planTenants(planning: Planning, entries: Entry<DesiredTenant>[]): Promise<KindPlan> {
  const existing = new Map<string, DesiredTenant>();
  for await (const tenant of planning.client.paginate<DesiredTenant>(LIST)) existing.set(tenant.id, tenant);
  await checkPolicyNames(planning, entries);
  const wanted = firstOfEach(
    planning,
    entries,
    ({ id }) => id.trim(),
    () => 'id',
  );
  const planned = await pMap(
    wanted,
    ([id, entry], index) => {
      planning.report(`Checked ${count(index, 'tenant')}`);
      return planTenant(planning, entry, existing.get(id));
    },
    { concurrency: CALLS_AT_ONCE },
  );
  const steps = planned.filter((step) => step !== null);
  return { saves: [steps], deletions: [], unchanged: wanted.size - steps.length };
}
