import { grantedTo, type RequestContext } from '../../api/index.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import { checkText } from '../../base/text.ts';
import { isWithheld } from '../../db/grants.ts';
import { EventType } from '../../entities/event-type.ts';
import { beginTypeWithdrawal, checkOwnType, checkPayload, haltWithheld } from '../../queue/index.ts';
import { audit } from '../audit/index.ts';
import type { EventTypeContext } from './deps.ts';
import { lockEventTypes } from './sql/lock.ts';

const MAX_DESCRIPTION_CHARS = 10_000;
const MAX_TYPES = 5000;

type Details = Pick<EventType, 'description' | 'example' | 'schema'>;
type Flag = 'restricted' | 'deprecated';

export type EventTypeInput = Partial<Details & Record<Flag, boolean | null>> & { name: string };

export function listEventTypes({ deps, caller }: RequestContext): Promise<EventType[]> {
  return deps.db.orm.find(EventType, { where: grantedTo(caller, 'name'), order: { name: 'ASC' } });
}

export async function findEventType({ deps, caller }: RequestContext, name: string): Promise<EventType | null> {
  const type = await deps.db.orm.findOneBy(EventType, { name: name.trim() });
  const isHidden =
    type?.restricted && caller.tenantId !== null && (await isWithheld(deps.db, caller.tenantId, type.name));
  return isHidden ? null : type;
}

/** Trimming also takes off the byte order mark of a pasted file. */
function merged(input: EventTypeInput, current: EventType | null): Details & Pick<EventType, Flag> {
  const of = (field: keyof Details): string | null =>
    (input[field] === undefined ? current?.[field] : input[field]?.trim()) || null;
  const is = (flag: Flag): boolean => (input[flag] === undefined ? current?.[flag] : input[flag]) ?? false;
  return {
    description: of('description'),
    example: of('example'),
    schema: of('schema'),
    restricted: is('restricted'),
    deprecated: is('deprecated'),
  };
}

async function checkDetails({ deps }: EventTypeContext, details: Details, current: Details | null): Promise<void> {
  const { description, example, schema } = details;
  if (description) checkText('description', description, MAX_DESCRIPTION_CHARS);
  // A stored schema that would be refused today does not stand in the way of other changes.
  if (schema && schema !== current?.schema) {
    checkPayload('schema', schema, deps.limits);
    const problem = await deps.schemas.problemOfSchema(schema);
    if (problem) throw badInput('schema', `cannot be used: ${problem}`);
  }
  if (!example) return;
  checkPayload('example', example, deps.limits);
  const problem = schema && (await deps.schemas.problemOfExample(schema, example));
  if (problem) throw badInput('example', `does not fit the schema: ${problem}. Change one of the two.`);
}

export async function saveEventType(
  context: EventTypeContext,
  input: EventTypeInput,
  dryRun?: boolean | null,
): Promise<EventType> {
  const { db, clock, schemas } = context.deps;
  const name = checkOwnType('name', input.name);
  const { saved, withdrawal } = await db.transaction(async (session) => {
    // Otherwise one caller's example and another's schema could both pass, each against the old value of the other.
    await lockEventTypes(session);
    const current = await session.orm.findOneBy(EventType, { name });
    if (!current && (await session.orm.count(EventType)) >= MAX_TYPES) {
      throw new Refusal('LIMIT_EXCEEDED', `The catalogue may have ${MAX_TYPES} event types. Delete one first.`);
    }
    const type = { name, ...merged(input, current), updatedAt: new Date(clock.now()) };
    await checkDetails(context, type, current);
    if (dryRun) return { saved: type };
    await session.orm.upsert(EventType, type, ['name']);
    await audit(
      context,
      session,
      'saveEventType',
      { id: name },
      {
        fields: Object.keys(input),
        ...(type.restricted !== (current?.restricted ?? false) && { restricted: type.restricted }),
      },
    );
    return { saved: type, withdrawal: input.restricted && (await beginTypeWithdrawal(session, name)) };
  });
  if (dryRun) return saved;
  await schemas.refresh([name]);
  if (withdrawal) await haltWithheld(context.deps, withdrawal);
  return saved;
}

export async function deleteEventType(context: EventTypeContext, name: string): Promise<EventType> {
  const deleted = await context.deps.db.transaction(async (session) => {
    const where = { name: name.trim() };
    const type = await session.orm.findOne(EventType, { where, lock: { mode: 'pessimistic_write' } });
    if (!type) throw new Refusal('NOT_FOUND', 'There is no event type of that name. `eventTypes` lists them.');
    if (type.restricted) {
      const problem = 'is restricted, and deleting it would open its events to every tenant';
      throw new Refusal('CONFLICT', `${type.name} ${problem}. If that is meant, save it with restricted: false first.`);
    }
    await session.orm.delete(EventType, where);
    await audit(context, session, 'deleteEventType', { id: type.name });
    return type;
  });
  await context.deps.schemas.refresh([deleted.name]);
  return deleted;
}
