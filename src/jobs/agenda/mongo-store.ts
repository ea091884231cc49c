import { MongoJobRepository } from '@agendajs/mongo-backend';
import type { JobParameters, JobRepositoryOptions } from 'agenda';
import { MongoClient } from 'mongodb';
import { STORE_TIMEOUT_MS, type Store } from './store.ts';

const COLLECTION = 'agendaJobs';
const NAMES_A_DATABASE = /^[^/]+\/\/[^/]+\/[^?]/;

/** Agenda's `every` would unlock a job that another process has just made and started. This only ever inserts. */
class InsertOnlyRepository extends MongoJobRepository {
  override saveJob<Data>(job: JobParameters<Data>, options?: JobRepositoryOptions): Promise<JobParameters<Data>> {
    const type = 'normal';
    return super.saveJob({ ...job, type, unique: { type }, uniqueOpts: { insertOnly: true } }, options);
  }
}

export function openMongoStore(url: string): Store {
  const client = new MongoClient(url, {
    appName: 'hookwright',
    maxPoolSize: 3,
    socketTimeoutMS: STORE_TIMEOUT_MS,
    connectTimeoutMS: STORE_TIMEOUT_MS,
    serverSelectionTimeoutMS: STORE_TIMEOUT_MS,
    // No wait for the journal or for replicas: at worst a job runs again.
    writeConcern: { w: 1 },
  });
  const db = client.db(NAMES_A_DATABASE.test(url) ? undefined : 'hookwright');
  const repository = new InsertOnlyRepository({ mongo: db, db: { collection: COLLECTION }, ensureIndex: false });
  return {
    repository,
    async prepare() {
      await repository.connect();
      // Without this index, two upserts at once can both insert.
      await db.collection(COLLECTION).createIndex({ name: 1, type: 1 }, { unique: true });
    },
    now: async () => (await db.command({ hello: 1 })).localTime as Date,
    close: () => client.close(),
  };
}
