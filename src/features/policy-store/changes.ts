import { tenantFor } from '../../api/index.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import { Setting } from '../../entities/setting.ts';
import { Tenant } from '../../entities/tenant.ts';
import type { Policy } from '../../policies/index.ts';
import { audit } from '../audit/index.ts';
import { lockTenant } from '../tenants/index.ts';
import { moveRetention } from './deletion-guard.ts';
import type { PolicyContext } from './deps.ts';
import { checkAssignable, findPolicyVersion, readDefinition, requirePolicy } from './policies.ts';
import type { PolicySnapshot } from './snapshot.ts';
import { findUses, readAssignments, removeSaved, writeSaved } from './sql/policies.ts';

const MAX_SAVED_POLICIES = 1000;

export interface Safeguards {
  /** 0 for a policy that must not exist yet. */
  expectedVersion?: number | null;
  confirmDeletion?: boolean | null;
}

export interface AssignRequest extends Pick<Safeguards, 'confirmDeletion'> {
  /** Null takes the assignment off. */
  name?: string | null;
  tenantId?: string | null;
  asDefault?: boolean | null;
}

async function moveAllRetention(
  session: Session,
  before: PolicySnapshot,
  after: PolicySnapshot,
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
  if (expected === 0)
    throw new Refusal('CONFLICT', 'name: is taken by another policy. Choose another, or edit that one.');
  const state = current ? `is at version ${current.version}` : 'does not exist';
  throw new Refusal(
    'CONFLICT',
    `expectedVersion: is ${expected}, but the policy ${state}. Read it again, and redo your change.`,
  );
}

async function store(
  context: PolicyContext,
  { action, name, definition, cause }: { action: string; name: string; definition: unknown; cause: string },
  { expectedVersion, confirmDeletion }: Safeguards,
): Promise<Policy> {
  const { deps, caller } = context;
  const snapshot = await deps.policies.change({
    now: new Date(deps.clock.now()),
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
      await audit(context, session, action, { id: name }, { version: after.named(name).version, confirmDeletion });
    },
  });
  return snapshot.named(name);
}

export function savePolicy(
  context: PolicyContext,
  name: string,
  text: string,
  safeguards: Safeguards,
): Promise<Policy> {
  const definition = readDefinition(context, text);
  return store(context, { action: 'savePolicy', name: name.trim(), definition, cause: 'Saved' }, safeguards);
}

/** Saves again what was written in an earlier version. What that leaves out is inherited from the parent of today. */
export async function rollbackPolicy(
  context: PolicyContext,
  name: string,
  version: number,
  safeguards: Safeguards,
): Promise<Policy> {
  const earlier = await findPolicyVersion(context, name, version);
  if (!earlier) {
    throw new Refusal('NOT_FOUND', `version: no policy of that name has a version ${version}. See policyVersions.`);
  }
  const change = { name: earlier.name, definition: JSON.parse(earlier.written) as unknown };
  return store(
    context,
    { ...change, action: 'rollbackPolicy', cause: `Rolled back to version ${version}` },
    safeguards,
  );
}

async function refuseInUse(session: Session, snapshot: PolicySnapshot, name: string): Promise<void> {
  const uses = [
    ...(snapshot.defaultName === name ? ['is the default'] : []),
    ...(await findUses(session))
      .filter((use) => use.name === name)
      .map(
        ({ kind, count, example }) =>
          `is assigned to ${count > 1 ? `${count} ${kind}s, such as` : `the ${kind}`} ${example}`,
      ),
    ...snapshot.catalog
      .dependentsOf(name)
      .slice(0, 1)
      .map((dependent) => `is extended by "${dependent}"`),
  ];
  if (uses.length > 0) throw new Refusal('CONFLICT', `name: "${name}" ${uses.join(', and ')}. Change that first.`);
}

/** Returns the policy as it last was. Its versions stay, since recorded decisions name them. */
export async function deletePolicy(context: PolicyContext, name: string): Promise<Policy> {
  let policy!: Policy;
  await context.deps.policies.change({
    now: new Date(context.deps.clock.now()),
    async write(session, before) {
      policy = requirePolicy(before.catalog, 'name', name);
      if (policy.source !== 'SAVED') {
        throw badInput('name', `"${policy.name}" is read-only. Only a policy that was saved can be deleted.`);
      }
      await refuseInUse(session, before, policy.name);
      await removeSaved(session, policy.name);
      await audit(context, session, 'deletePolicy', { id: policy.name }, { version: policy.version });
    },
  });
  return policy;
}

function checkName(context: PolicyContext, { name }: AssignRequest, { catalog }: PolicySnapshot): string | null {
  return name == null ? null : checkAssignable(context, 'name', name, catalog);
}

async function assignDefault(context: PolicyContext, request: AssignRequest): Promise<Policy> {
  const { confirmDeletion } = request;
  const snapshot = await context.deps.policies.change({
    now: new Date(context.deps.clock.now()),
    async write(session, before) {
      const name = checkName(context, request, before);
      await session.orm.update(Setting, { id: true }, { defaultPolicy: name });
      await audit(context, session, 'assignPolicy', {}, { name, asDefault: true, confirmDeletion });
    },
    review: (session, before, after) => moveAllRetention(session, before, after, confirmDeletion),
  });
  return snapshot.inForce(null, null);
}

function assignToTenant(context: PolicyContext, tenantId: string, request: AssignRequest): Promise<Policy> {
  const { confirmDeletion } = request;
  return context.deps.db.transaction(async (session) => {
    // An exclusive lock, so that no webhook comes to inherit from the tenant after its rows were counted.
    const snapshot = await context.deps.policies.hold(session, 'alone');
    const name = checkName(context, request, snapshot);
    await lockTenant(session, tenantId);
    const moves = (await readAssignments(session, tenantId)).map((assignment) => ({
      ...assignment,
      from: snapshot.assignedTo(assignment),
      to: snapshot.assignedTo({ ...assignment, tenantPolicy: name }),
    }));
    await moveRetention(session, moves, confirmDeletion);
    await session.orm.update(Tenant, { id: tenantId }, { policyName: name });
    await audit(context, session, 'assignPolicy', { id: tenantId, tenantId }, { name, confirmDeletion });
    return snapshot.inForce(null, { policyName: name });
  });
}

/** Returns the policy that is now in force there. */
export function assignPolicy(context: PolicyContext, request: AssignRequest): Promise<Policy> {
  const { tenantId, asDefault } = request;
  if ((tenantId != null) === Boolean(asDefault)) {
    throw badInput('tenantId', 'give either this or asDefault: true. For a webhook, use updateWebhook.');
  }
  return asDefault
    ? assignDefault(context, request)
    : assignToTenant(context, tenantFor(context.caller, tenantId), request);
}
