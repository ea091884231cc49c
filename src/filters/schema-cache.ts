import type { Logger } from 'pino';
import { Any } from 'typeorm';
import { Refusal } from '../base/errors.ts';
import { Semaphore } from '../base/semaphore.ts';
import { SerialTask } from '../base/serial-task.ts';
import type { Database } from '../db/database.ts';
import type { Listener } from '../db/listener.ts';
import { EventType } from '../entities/event-type.ts';
import { InlineSchema } from './json-schema/inline.ts';
import type { Task } from './json-schema/thread-main.ts';
import { SchemaThreads } from './json-schema/threads.ts';

const TIMEOUT_MS = 5000;
/** The tenant id under which checks of a schema being saved queue for a thread. No real tenant has it. */
const CATALOGUE = '';

/** The schemas of the catalogue as this process enforces them, kept up to date with the database. */
export class SchemaCache {
  private readonly schemas = new Map<string, InlineSchema>();
  private readonly restricted = new Set<string>();
  private readonly threads = new SchemaThreads(TIMEOUT_MS);
  private readonly refresher: SerialTask;
  /** The event types whose schemas must be read again, or null for all. */
  private stale: string[] | null = [];
  /** One read at a time, so that an older answer cannot replace a newer one. */
  private readonly reads = new Semaphore(1);

  constructor(
    private readonly db: Database,
    listener: Listener,
    log: Logger,
  ) {
    this.refresher = new SerialTask(
      () => {
        const names = this.stale;
        this.stale = [];
        return this.refresh(names);
      },
      (err) => {
        this.stale = null;
        log.warn({ err }, 'Could not read the event types');
      },
    );
    listener.on('eventType', (name) => {
      this.stale?.push(name);
      this.refresher.schedule();
    });
    listener.on('connected', () => {
      this.stale = null;
      this.refresher.schedule();
    });
  }

  /**
   * How the payload, which parses to `value`, does not fit the schema of its type. Null if it does, or there is none.
   * A promise if the work is too heavy for the event loop. `field` names the payload in a refusal.
   */
  problemOf(
    field: string,
    { tenantId, type, payload }: { tenantId: string; type: string; payload: string },
    value: unknown,
  ): string | null | Promise<string | null> {
    const schema = this.schemas.get(type);
    if (!schema) return null;
    const problem = schema.problemOf(value, payload.length);
    return problem === undefined ? this.inThread(field, tenantId, { schema: schema.text, payload }) : problem;
  }

  /** It may lag behind another process's change, so nothing that is shown or sent depends on it. */
  isRestricted(type: string): boolean {
    return this.restricted.has(type);
  }

  /** Why the schema may not be saved, with the cure. Null if it may. */
  problemOfSchema(schema: string): Promise<string | null> {
    return this.inThread('schema', CATALOGUE, { schema });
  }

  problemOfExample(schema: string, example: string): Promise<string | null> {
    return this.inThread('example', CATALOGUE, { schema, payload: example });
  }

  /** Reads the schemas of these types again, or of all. */
  refresh(names: string[] | null = null): Promise<void> {
    return this.reads.run(async () => {
      const where = names ? { name: Any(names) } : {};
      const types = await this.db.orm.find(EventType, {
        select: { name: true, schema: true, restricted: true },
        where,
      });
      for (const name of names ?? this.schemas.keys()) this.schemas.delete(name);
      for (const name of names ?? this.restricted) this.restricted.delete(name);
      for (const { name, schema, restricted } of types) {
        if (schema !== null) this.schemas.set(name, new InlineSchema(schema));
        if (restricted) this.restricted.add(name);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.refresher.stop(), this.threads.close()]);
  }

  private async inThread(field: string, tenantId: string, task: Task): Promise<string | null> {
    const answer = await this.threads.run(tenantId, task);
    if ('problem' in answer) return answer.problem;
    const limit = answer.ranOutOf === 'time' ? `${TIMEOUT_MS / 1000} s` : 'the memory that a check may use';
    const cure = 'Make the schema smaller, or rid it of patterns that backtrack and of `$ref`s that multiply.';
    throw new Refusal('LIMIT_EXCEEDED', `${field}: could not be checked within ${limit}. ${cure}`);
  }
}
