import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Lifetime } from './harness/lifetime.ts';
import { times } from './harness/load.ts';
import { Postgres, type Database } from './harness/postgres.ts';
import { seedHistory } from './history.ts';
import { Receiver } from './receiver/receiver.ts';
import { Hookwright } from './senders/hookwright.ts';

export const WEBHOOKS = 100;

export function tenantsOf(count: number, prefix = 'tenant'): string[] {
  return times(count, (index) => `${prefix}-${index}`);
}

/** What all runs share: one Postgres, a temporary folder, and the histories that have been seeded. */
export class Rig {
  private readonly histories = new Map<number, Promise<Database>>();

  private constructor(
    readonly lifetime: Lifetime,
    readonly postgres: Postgres,
    private readonly dir: string,
  ) {}

  static async start(lifetime: Lifetime): Promise<Rig> {
    const dir = await newFolder(lifetime, tmpdir());
    return new Rig(lifetime, await Postgres.start(lifetime, dir), dir);
  }

  newFolder(lifetime: Lifetime): Promise<string> {
    return newFolder(lifetime, this.dir);
  }

  /** A database to copy, in which the usual webhooks have had `count` deliveries. It is seeded once. */
  history(count: number): Promise<Database> {
    if (!this.histories.has(count)) this.histories.set(count, this.seed(count));
    return this.histories.get(count)!;
  }

  private async seed(count: number): Promise<Database> {
    console.error(`Seeding a history of ${count.toLocaleString('en-US')} deliveries...`);
    const database = await this.postgres.create(this.lifetime);
    await Lifetime.of(this.lifetime.signal, async (lifetime) => {
      const receiver = await Receiver.start(lifetime, { origins: 1 });
      const service = await Hookwright.start({ lifetime, database, dir: this.dir }, { role: 'api' });
      for (const tenantId of tenantsOf(WEBHOOKS))
        await service.addWebhook({ tenantId, ...receiver.newEndpoint('quick') });
    });
    await seedHistory(database, count);
    return database;
  }
}

async function newFolder(lifetime: Lifetime, parent: string): Promise<string> {
  const dir = await mkdtemp(join(parent, 'hookwright-bench-'));
  lifetime.defer(() => rm(dir, { recursive: true, force: true }));
  return dir;
}
