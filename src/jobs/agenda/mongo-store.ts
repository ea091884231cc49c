import { MongoJobRepository } from '@agendajs/mongo-backend';
import { MongoClient } from 'mongodb';
import { STORE_TIMEOUT_MS, type Store } from './store.ts';

const COLLECTION = 'agendaJobs';
const NAMES_A_DATABASE = /^[^/]+\/\/[^/]+\/[^?]/;

export function openMongoStore(url: string): Store {
  const client = new MongoClient(url, {
    appName: 'hookwright',
    maxPoolSize: 3,
    timeoutMS: STORE_TIMEOUT_MS,
    connectTimeoutMS: STORE_TIMEOUT_MS,
    serverSelectionTimeoutMS: STORE_TIMEOUT_MS,
    // No wait for the journal or for replicas: at worst a job runs again.
    writeConcern: { w: 1 },
  });
  const db = client.db(NAMES_A_DATABASE.test(url) ? undefined : 'hookwright');
  const repository = new MongoJobRepository({ mongo: db, db: { collection: COLLECTION }, ensureIndex: false });
  return {
    repository,
    async prepare() {
      await repository.connect();
      // Agenda's `every` is an upsert, which without this index can insert twice.
      await db.collection(COLLECTION).createIndex({ name: 1, type: 1 }, { unique: true });
    },
    now: async () => (await db.command({ hello: 1 })).localTime as Date,
    close: () => client.close(),
  };
}
