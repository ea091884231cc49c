import { Refusal } from '../../base/errors.ts';
import type { NewEvent } from './check-event.ts';

/** Each names at most one event of a tenant. */
const KEYS = ['idempotencyKey', 'messageId'] as const;
type Key = (typeof KEYS)[number];

/** No part can hold a NUL. */
function entryOf(event: NewEvent, key: Key): string {
  return `${key}\0${event.tenantId}\0${event[key]}`;
}

/** The first event that was published with each idempotency key and each message id. */
export class Originals<Original extends NewEvent> {
  private readonly byKey = new Map<string, Original>();

  add(event: Original): void {
    for (const key of KEYS) if (event[key] !== null) this.byKey.set(entryOf(event, key), event);
  }

  /** The event of which this one is a duplicate. */
  of(event: NewEvent): Original | undefined {
    return this.by(event, 'idempotencyKey') ?? this.by(event, 'messageId');
  }

  /** Why the events cannot be published, if a key of theirs belongs to a different event, here or among them. */
  conflictOf(events: NewEvent[]): Refusal | null {
    const earlier = new Originals<NewEvent>();
    for (const event of events) {
      let isNew = true;
      for (const key of KEYS) {
        const first = this.by(event, key) ?? earlier.by(event, key);
        if (!first) continue;
        isNew = false;
        const difference = differenceOf(first, event);
        if (!difference) continue;
        const problem = `was used for an event with another ${difference}. Give each event one of its own.`;
        return new Refusal('CONFLICT', `${key}: ${JSON.stringify(event[key])} ${problem}`);
      }
      if (isNew) earlier.add(event);
    }
    return null;
  }

  private by(event: NewEvent, key: Key): Original | undefined {
    return event[key] === null ? undefined : this.byKey.get(entryOf(event, key));
  }
}

/**
 * A repeat may bring another idempotency key, as a client makes one up for each call. It may not bring another message
 * id, since receivers would never get that one.
 */
function differenceOf(first: NewEvent, repeat: NewEvent): string | null {
  if (first.type !== repeat.type || first.payload !== repeat.payload) return 'type or payload';
  return repeat.messageId !== null && repeat.messageId !== first.messageId ? 'messageId' : null;
}
