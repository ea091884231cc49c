import { randomBytes } from 'node:crypto';
import { IsNull, MoreThan, Not, type FindOptionsWhere } from 'typeorm';
import { checkConfinable, found, list, visibleTo, type ApiDeps, type RequestContext } from '../../api/index.ts';
import { badInput } from '../../base/errors.ts';
import type { Page, PageRequest } from '../../base/pages.ts';
import { checkText } from '../../base/text.ts';
import type { Conditions } from '../../db/conditions.ts';
import type { Session } from '../../db/database.ts';
import { ApiKey, type Scope } from '../../entities/api-key.ts';
import { audit } from '../audit/index.ts';
import { lockTenant } from '../tenants/index.ts';
import { hashOf } from './cache.ts';
import type { KeyContext, KeyDeps } from './deps.ts';
import { lockAdminKey } from './sql/lock.ts';

const MAX_NAME_CHARS = 255;
/** Marks the key that comes from the settings. */
const CONFIGURED_NAME = 'HOOKWRIGHT_ADMIN_KEY';

export interface NewKey {
  name: string;
  scopes: Scope[];
  tenantId?: string | null;
  expiresAt?: Date | null;
}

export interface KeyWithToken {
  apiKey: ApiKey;
  token: string;
}

function checkNewKey({ clock }: ApiDeps, input: NewKey): Required<NewKey> {
  const name = checkText('name', input.name.trim(), MAX_NAME_CHARS);
  const tenantId = input.tenantId == null ? null : checkConfinable('tenantId', input.tenantId);
  const { scopes, expiresAt = null } = input;
  if (!name) throw badInput('name', 'is empty. Say what the key is for.');
  if (name === CONFIGURED_NAME) throw badInput('name', 'belongs to the key in the settings. Choose another.');
  if (scopes.length === 0) throw badInput('scopes', 'is empty. Give at least one, such as EVENTS_PUBLISH.');
  if (tenantId && scopes.includes('ADMIN')) {
    throw badInput('tenantId', 'cannot confine an ADMIN key. Leave it out, or give narrower scopes.');
  }
  if (tenantId && scopes.includes('METRICS')) {
    throw badInput('tenantId', 'cannot confine a METRICS key, since metrics cover every tenant. Leave it out.');
  }
  if (expiresAt && expiresAt.getTime() <= clock.now()) {
    throw badInput('expiresAt', 'has passed. Give a time in the future, or leave it out.');
  }
  return { name, scopes: [...new Set(scopes)], tenantId, expiresAt };
}

/** Checks and stores a key. It does not check permissions. */
export async function issueKey(
  deps: ApiDeps,
  session: Session,
  input: NewKey,
  link?: Pick<ApiKey, 'makerId' | 'hiddenSections' | 'allowedActions'>,
): Promise<KeyWithToken> {
  const fields = { ...checkNewKey(deps, input), makerId: null, ...link };
  if (fields.tenantId) await lockTenant(session, fields.tenantId);
  const token = `hwk_${randomBytes(24).toString('hex')}`;
  const id = deps.ids.next('key');
  const apiKey = session.orm.create(ApiKey, { ...fields, id, tokenHash: hashOf(token), revokedAt: null });
  await session.orm.insert(ApiKey, apiKey);
  return { apiKey, token };
}

export function createApiKey(context: RequestContext, input: NewKey): Promise<KeyWithToken> {
  return context.deps.db.transaction(async (session) => {
    const { apiKey, token } = await issueKey(context.deps, session, input);
    await audit(context, session, 'createApiKey', apiKey, { name: apiKey.name, scopes: apiKey.scopes });
    return { apiKey, token };
  });
}

export function revokeApiKey(context: KeyContext, id: string): Promise<ApiKey> {
  return revoke(context, { id: id.trim(), ...visibleTo(context.caller) }, 'revokeApiKey');
}

/** Revokes one key, with the portal links that it made. `action` is for the audit log. */
export async function revoke(context: KeyContext, where: FindOptionsWhere<ApiKey>, action: string): Promise<ApiKey> {
  const { deps } = context;
  const revoked = await deps.db.transaction(async (session) => {
    const revokedAt = new Date(deps.clock.now());
    await session.orm.update(ApiKey, { ...where, revokedAt: IsNull() }, { revokedAt });
    const apiKey = found(await session.orm.findOneBy(ApiKey, where), 'key');
    // A statement of its own, so that it sees a link whose making held up the one above.
    const liveLinks = { makerId: apiKey.id, revokedAt: IsNull(), expiresAt: MoreThan(revokedAt) };
    await session.orm.update(ApiKey, liveLinks, { revokedAt });
    await audit(context, session, action, apiKey, { name: apiKey.name });
    return apiKey;
  });
  deps.keyCache.clear();
  return revoked;
}

export function listApiKeys(context: RequestContext, page: PageRequest): Promise<Page<ApiKey>> {
  const now = new Date(context.deps.clock.now());
  // Every sign-in makes a session, so those that have ended would soon bury the keys.
  const narrow = (where: Conditions): void =>
    void where.always('maker_id is null').given('(person is null or (revoked_at is null and expires_at > ?))', now);
  return list(context, { entity: ApiKey, narrow }, page);
}

/** Runs `work` in one process at a time, since several may start together. */
function withKeysLocked<Result>({ db }: ApiDeps, work: (session: Session) => Promise<Result>): Promise<Result> {
  return db.transaction(async (session) => {
    await lockAdminKey(session);
    return work(session);
  });
}

/** Makes the admin key of the settings work, and removes the one that the settings held before. */
export function installAdminKey(deps: KeyDeps, token: string): Promise<void> {
  const tokenHash = hashOf(token);
  return withKeysLocked(deps, async ({ orm }) => {
    await orm.delete(ApiKey, { name: CONFIGURED_NAME, tokenHash: Not(tokenHash) });
    const known = await orm.findOneBy(ApiKey, { tokenHash });
    if (known?.revokedAt) deps.log.warn(`${CONFIGURED_NAME} holds a key that was revoked; give it a new value`);
    if (known?.name === CONFIGURED_NAME) return;
    const fields = { name: CONFIGURED_NAME, scopes: ['ADMIN' as const], tenantId: null, expiresAt: null };
    if (known) await orm.update(ApiKey, { id: known.id }, fields);
    else await orm.insert(ApiKey, { ...fields, id: deps.ids.next('key'), tokenHash });
  });
}

/** The token of a new admin key if the database has never had a key, else null. */
export function makeFirstKey(deps: ApiDeps): Promise<string | null> {
  return withKeysLocked(deps, async (session) => {
    if (await session.orm.exists(ApiKey)) return null;
    return (await issueKey(deps, session, { name: 'First admin key', scopes: ['ADMIN'] })).token;
  });
}
