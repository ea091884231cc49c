import { badInput, Refusal } from '../base/errors.ts';
import type { Session } from '../db/database.ts';
import { findUses, readAssignments, removeSaved, writeSaved } from '../db/policies.ts';
import type { Edition } from '../delivery/policy-edition.ts';
import { Setting } from '../entities/setting.ts';
import { Tenant } from '../entities/tenant.ts';
import type { Policy } from '../policies/index.ts';
import { audit } from './audit.ts';
import { tenantFor, type Call } from './call.ts';
import { moveRetention } from './deletion-guard.ts';
import { checkAssignable, findPolicyVersion, readDefinition, requirePolicy } from './policies.ts';
import { lockTenant } from './tenants.ts';

const MAX_SAVED_POLICIES = 1000;

export interface Safeguards {
  /** 0 for a policy that must not exist yet. */
  expectedVersion?: number | null;
  confirmDeletion?: boolean | null;
}

export interface Assigning extends Pick<Safeguards, 'confirmDeletion'> {
  /** Null takes the assignment off. */
  name?: string | null;
  tenantId?: string | null;
  asDefault?: boolean | null;
}

async function moveAllRetention(
  session: Session,
  before: Edition,
  after: Edition,
  confirmDeletion?: boolean | null,
): Promise<void> {
  const retentionOf = (policy: Policy): string => JSON.stringify(policy.definition.retention);
  const isAlike = (name: string): boolean => retentionOf(before.named(name)) === retentionOf(after.named(name));
  const isKeptAlike = after.catalog.all().every(({ name }) => before.find(name) && isAlike(name));
  if (isKeptAlike && before.defaultName === after.defaultName) return;
  const moves = (await readAssignments(session, null)).map((assignment) => ({
    ...assignment,
    from: before.assignedTo(assignment),
    to: after.assignedTo(assignment),
  }));
  await moveRetention(session, moves, confirmDeletion);
}

function checkVersion(current: Policy | undefined, expected: number | null | undefined): void {
  if (expected == null || expected === (current?.version ?? 0)) return;
  const state = current ? `is at version ${current.version}` : 'does not exist';
  throw new Refusal(
    'CONFLICT',
    `expectedVersion: is ${expected}, but the policy ${state}. Read it again, and redo your change.`,
  );
}

async function store(
  call: Call,
  { action, name, definition, cause }: { action: string; name: string; definition: unknown; cause: string },
  { expectedVersion, confirmDeletion }: Safeguards,
): Promise<Policy> {
  const { core, caller } = call;
  const edition = await core.policies.change({
    now: new Date(core.clock.now()),
    saved: { name, cause, author: caller.name, authorKeyId: caller.id },
    async write(session, { catalog }) {
      const { written } = catalog.draft(name, definition);
      checkVersion(catalog.get(name), expectedVersion);
      const savedCount = catalog.all().filter(({ source }) => source === 'SAVED').length;
      if (!catalog.get(name) && savedCount >= MAX_SAVED_POLICIES) {
        throw new Refusal('LIMIT_EXCEEDED', `There may be ${MAX_SAVED_POLICIES} saved policies. Delete one first.`);
      }
      await writeSaved(session, name, JSON.stringify(written));
    },
    async review(session, before, after) {
      await moveAllRetention(session, before, after, confirmDeletion);
      await audit(call, session, action, { id: name }, { version: after.named(name).version, confirmDeletion });
    },
  });
  return edition.named(name);
}

export function savePolicy(call: Call, name: string, text: string, safeguards: Safeguards): Promise<Policy> {
  const definition = readDefinition(call, text);
  return store(call, { action: 'savePolicy', name: name.trim(), definition, cause: 'Saved' }, safeguards);
}

/** Saves again what was written in an earlier version. What that leaves out is inherited from the parent of today. */
export async function rollbackPolicy(
  call: Call,
  name: string,
  version: number,
  safeguards: Safeguards,
): Promise<Policy> {
  const earlier = await findPolicyVersion(call, name, version);
  if (!earlier) {
    throw new Refusal('NOT_FOUND', `version: no policy of that name has a version ${version}. See policyVersions.`);
  }
  const change = { name: earlier.name, definition: JSON.parse(earlier.written) as unknown };
  return store(call, { ...change, action: 'rollbackPolicy', cause: `Rolled back to version ${version}` }, safeguards);
}

async function refuseInUse(session: Session, edition: Edition, name: string): Promise<void> {
  const uses = [
    ...(edition.defaultName === name ? ['is the default'] : []),
    ...(await findUses(session))
      .filter((use) => use.name === name)
      .map(
        ({ kind, count, example }) =>
          `is assigned to ${count > 1 ? `${count} ${kind}s, such as` : `the ${kind}`} ${example}`,
      ),
    ...edition.catalog
      .dependentsOf(name)
      .slice(0, 1)
      .map((heir) => `is extended by "${heir}"`),
  ];
  if (uses.length > 0) throw new Refusal('CONFLICT', `name: "${name}" ${uses.join(', and ')}. Change that first.`);
}

/** Returns the policy as it last was. Its versions stay, since recorded decisions name them. */
export async function deletePolicy(call: Call, name: string): Promise<Policy> {
  let policy!: Policy;
  await call.core.policies.change({
    now: new Date(call.core.clock.now()),
    async write(session, before) {
      policy = requirePolicy(before.catalog, 'name', name);
      if (policy.source !== 'SAVED') {
        throw badInput('name', `"${policy.name}" is read-only. Only a policy that was saved can be deleted.`);
      }
      await refuseInUse(session, before, policy.name);
      await removeSaved(session, policy.name);
      await audit(call, session, 'deletePolicy', { id: policy.name }, { version: policy.version });
    },
  });
  return policy;
}

function checkName(call: Call, { name }: Assigning, { catalog }: Edition): string | null {
  return name == null ? null : checkAssignable(call, 'name', name, catalog);
}

async function assignDefault(call: Call, assigning: Assigning): Promise<Policy> {
  const { confirmDeletion } = assigning;
  const edition = await call.core.policies.change({
    now: new Date(call.core.clock.now()),
    async write(session, before) {
      const name = checkName(call, assigning, before);
      await session.orm.update(Setting, { id: true }, { defaultPolicy: name });
      await audit(call, session, 'assignPolicy', {}, { name, asDefault: true, confirmDeletion });
    },
    review: (session, before, after) => moveAllRetention(session, before, after, confirmDeletion),
  });
  return edition.inForce(null, null);
}

function assignToTenant(call: Call, tenantId: string, assigning: Assigning): Promise<Policy> {
  const { confirmDeletion } = assigning;
  return call.core.db.transaction(async (session) => {
    // Alone, so that no webhook comes to inherit from the tenant after its rows were counted.
    const edition = await call.core.policies.hold(session, 'alone');
    const name = checkName(call, assigning, edition);
    await lockTenant(session, tenantId);
    const moves = (await readAssignments(session, tenantId)).map((assignment) => ({
      ...assignment,
      from: edition.assignedTo(assignment),
      to: edition.assignedTo({ ...assignment, tenantPolicy: name }),
    }));
    await moveRetention(session, moves, confirmDeletion);
    await session.orm.update(Tenant, { id: tenantId }, { policyName: name });
    await audit(call, session, 'assignPolicy', { id: tenantId, tenantId }, { name, confirmDeletion });
    return edition.inForce(null, { policyName: name });
  });
}

/** Returns the policy that is now in force there. */
export function assignPolicy(call: Call, assigning: Assigning): Promise<Policy> {
  const { tenantId, asDefault } = assigning;
  if ((tenantId != null) === Boolean(asDefault)) {
    throw badInput('tenantId', 'give either this or asDefault: true. For a webhook, use updateWebhook.');
  }
  return asDefault ? assignDefault(call, assigning) : assignToTenant(call, tenantFor(call.caller, tenantId), assigning);
}
