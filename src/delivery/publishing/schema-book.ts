import type { Logger } from 'pino';
import { Any, IsNull, Not } from 'typeorm';
import { Pump } from '../../base/pump.ts';
import type { Database } from '../../db/database.ts';
import type { Listener } from '../../db/listener.ts';
import { EventType } from '../../entities/event-type.ts';
import { compileSchema, type Validate } from './json-schema.ts';

/** The schemas of the catalogue as this process enforces them, kept up to date with the database. */
export class SchemaBook {
  /** Each is compiled when it is first needed, so a large catalogue does not slow the start. */
  private readonly schemas = new Map<string, { text: string; validate?: Validate }>();
  private readonly refresher: Pump;
  /** Null stands for all. */
  private stale: string[] | null = [];
  /** Reads take turns, so that an older answer cannot replace a newer one. */
  private lastRead: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Database,
    listener: Listener,
    log: Logger,
  ) {
    this.refresher = new Pump(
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
      this.refresher.kick();
    });
    listener.on('connected', () => {
      this.stale = null;
      this.refresher.kick();
    });
  }

  /** How the parsed payload does not fit the schema of its type. Null if it does, or there is none. */
  problemOf(type: string, payload: unknown): string | null {
    const schema = this.schemas.get(type);
    return schema ? (schema.validate ??= compileSchema(JSON.parse(schema.text)))(payload) : null;
  }

  /** Reads the schemas of these types again, or of all. */
  refresh(names: string[] | null = null): Promise<void> {
    const read = this.lastRead.then(async () => {
      const where = { schema: Not(IsNull()), ...(names && { name: Any(names) }) };
      const types = await this.db.orm.find(EventType, { select: { name: true, schema: true }, where });
      for (const name of names ?? this.schemas.keys()) this.schemas.delete(name);
      for (const { name, schema } of types) this.schemas.set(name, { text: schema! });
    });
    this.lastRead = read.catch(() => {});
    return read;
  }

  close(): Promise<void> {
    return this.refresher.stop();
  }
}
