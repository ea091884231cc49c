import { badInput, messageOf, Refusal } from '../base/errors.ts';
import { checkText } from '../base/text.ts';
import { checkOwnType, checkPayload } from '../delivery/publishing/check-event.ts';
import { compileSchema, type Validate } from '../delivery/publishing/json-schema.ts';
import { EventType } from '../entities/event-type.ts';
import { audit } from './audit.ts';
import type { Call } from './call.ts';

export type { EventType };

const MAX_DESCRIPTION_CHARS = 10_000;
const MAX_TYPES = 5000;

type Details = Pick<EventType, 'description' | 'example' | 'schema'>;

export type EventTypeInput = Partial<Details> & { name: string };

export function listEventTypes({ core }: Call): Promise<EventType[]> {
  return core.db.orm.find(EventType, { order: { name: 'ASC' } });
}

export function findEventType({ core }: Call, name: string): Promise<EventType | null> {
  return core.db.orm.findOneBy(EventType, { name: name.trim() });
}

/** Trimming also takes off the byte order mark of a pasted file. */
function merged(input: EventTypeInput, current: Details | null): Details {
  const of = (field: keyof Details): string | null =>
    (input[field] === undefined ? current?.[field] : input[field]?.trim()) || null;
  return { description: of('description'), example: of('example'), schema: of('schema') };
}

function checkSchema(schema: unknown): Validate {
  try {
    return compileSchema(schema);
  } catch (error) {
    throw badInput('schema', `cannot be used: ${messageOf(error)}`);
  }
}

function checkDetails({ core: { limits } }: Call, { description, example, schema }: Details): void {
  if (description) checkText('description', description, MAX_DESCRIPTION_CHARS);
  const validate = schema && checkSchema(checkPayload('schema', schema, limits));
  if (!example) return;
  const value = checkPayload('example', example, limits);
  const problem = validate && validate(value);
  if (problem) throw badInput('example', `does not fit the schema: ${problem}. Change one of the two.`);
}

export async function saveEventType(call: Call, input: EventTypeInput): Promise<EventType> {
  const { db, clock, schemas } = call.core;
  const name = checkOwnType('name', input.name);
  const saved = await db.transaction(async (session) => {
    // Otherwise one caller's example and another's schema could both pass, each against the old value of the other.
    await session.query('lock event_type in exclusive mode');
    const current = await session.orm.findOneBy(EventType, { name });
    if (!current && (await session.orm.count(EventType)) >= MAX_TYPES) {
      throw new Refusal('LIMIT_EXCEEDED', `The catalogue may have ${MAX_TYPES} event types. Delete one first.`);
    }
    const type = { name, ...merged(input, current), updatedAt: new Date(clock.now()) };
    checkDetails(call, type);
    await session.orm.upsert(EventType, type, ['name']);
    await audit(call, session, 'saveEventType', { id: name }, { fields: Object.keys(input) });
    return type;
  });
  await schemas.refresh([name]);
  return saved;
}

export async function deleteEventType(call: Call, name: string): Promise<EventType> {
  const deleted = await call.core.db.transaction(async (session) => {
    const where = { name: name.trim() };
    const type = await session.orm.findOne(EventType, { where, lock: { mode: 'pessimistic_write' } });
    if (!type) throw new Refusal('NOT_FOUND', 'There is no event type of that name. `eventTypes` lists them.');
    await session.orm.delete(EventType, where);
    await audit(call, session, 'deleteEventType', { id: type.name });
    return type;
  });
  await call.core.schemas.refresh([deleted.name]);
  return deleted;
}
