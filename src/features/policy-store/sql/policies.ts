import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { PolicyVersion } from '../../../entities/policy-version.ts';

export type VersionText = Pick<PolicyVersion, 'name' | 'source' | 'written' | 'definition'>;
export type NewVersion = VersionText & Pick<PolicyVersion, 'author' | 'authorKeyId' | 'cause'>;

export interface Assignment {
  tenantId: string;
  tenantPolicy: string | null;
  /** Null for the tenant itself. */
  webhookId: string | null;
  webhookPolicy: string | null;
}

/** Until the transaction ends. Whoever changes policies goes `alone`; whoever relies on them takes `shared`. */
export async function lockPolicies(session: Session, mode: 'alone' | 'shared'): Promise<void> {
  await session.query(
    `select pg_advisory_xact_lock${mode === 'shared' ? '_shared' : ''}(hashtext('hookwright.policy'))`,
  );
}

export async function readPolicySettings(session: Session): Promise<{ revision: number; defaultName: string | null }> {
  const [row] = await session.query<{ revision: number; defaultName: string | null }>(
    'select policy_revision as revision, default_policy as "defaultName" from setting',
  );
  return row!;
}

export async function raisePolicyRevision(session: Session): Promise<void> {
  await session.query('update setting set policy_revision = policy_revision + 1');
}

export function readSaved(session: Session): Promise<{ name: string; written: string }[]> {
  return session.query('select name, written from policy order by name');
}

export async function writeSaved(session: Session, name: string, written: string): Promise<void> {
  await session.query('insert into policy values ($1, $2) on conflict (name) do update set written = $2', [
    name,
    written,
  ]);
}

export async function removeSaved(session: Session, name: string): Promise<void> {
  await session.query('delete from policy where name = $1', [name]);
}

const TEXT = { name: 'text', source: 'text', written: 'text', definition: 'text' } as const;
const texts = new Rowset<VersionText>(TEXT);
const additions = new Rowset<NewVersion>({ ...TEXT, author: 'text', authorKeyId: 'text', cause: 'text' }, 2);

/** By name, the newest version that says just this. */
export async function findVersions(session: Session, wanted: VersionText[]): Promise<Map<string, number>> {
  const rows = await session.query<{ name: string; version: number }>(
    `select t.name, v.version from ${texts.as('t')}, lateral (
       select version from policy_version
       where name = t.name and source = t.source and written = t.written and definition = t.definition
       order by version desc limit 1
     ) v`,
    texts.values(wanted),
  );
  return new Map(rows.map(({ name, version }) => [name, version]));
}

/** Each takes the next number of its name. One is left out if another transaction takes that number first. */
export async function addVersions(session: Session, versions: NewVersion[], now: Date): Promise<void> {
  await session.query(
    `insert into policy_version (${additions.names}, version, created_at)
     select a.*, (select coalesce(max(version), 0) + 1 from policy_version where name = a.name), $1
     from ${additions.as('a')} order by a.name on conflict do nothing`,
    [now, ...additions.values(versions)],
  );
}

/** The last version of each policy outside `names` that a config file had, or that a webhook still names. */
export function findRetired(session: Session, names: string[]): Promise<(VersionText & { version: number })[]> {
  return session.query(
    `select * from (
       select distinct on (name) name, version, source, written, definition from policy_version
       where name <> all($1) order by name desc, version desc
     ) last
     where source <> 'SAVED' or name in (select policy_name from webhook)`,
    [names],
  );
}

/** The policies that are assigned to a tenant or a live webhook, with how many of each and one example. */
export function findUses(
  session: Session,
): Promise<{ name: string; kind: 'tenant' | 'webhook'; count: number; example: string }[]> {
  return session.query(
    `select policy_name as name, kind, count(*), min(id) as example from (
       select policy_name, 'tenant' as kind, id from tenant
       union all select policy_name, 'webhook', id from webhook where deleted_at is null
     ) uses where policy_name is not null group by policy_name, kind order by kind`,
  );
}

/** What each tenant and each of its webhooks is assigned, for one tenant or for all. */
export function readAssignments(session: Session, tenantId: string | null): Promise<Assignment[]> {
  return session.query(
    `select t.id as "tenantId", t.policy_name as "tenantPolicy", w.id as "webhookId", w.policy_name as "webhookPolicy"
     from tenant t, lateral (select id, policy_name from webhook where tenant_id = t.id union all select null, null) w
     where $1::text is null or t.id = $1`,
    [tenantId],
  );
}
