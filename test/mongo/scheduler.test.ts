import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from '@jest/globals';
import { MongoClient } from 'mongodb';
import { schedulerConformance } from '../jobs/scheduler-conformance.ts';
import { startMongo } from '../support/mongo.ts';

let mongo: Awaited<ReturnType<typeof startMongo>>;

beforeAll(async () => {
  mongo = await startMongo();
});

afterAll(() => mongo?.stop());

schedulerConformance(async () => {
  const mongoUrl = `${mongo.url}/${randomUUID()}`;
  const client = new MongoClient(mongoUrl);
  const jobs = client.db().collection('agendaJobs');
  return {
    urls: { databaseUrl: process.env.TEST_POSTGRES_URL!, mongoUrl },
    rows: async () => (await jobs.find().toArray()).map(({ name, lockedAt }) => ({ name, lockedAt })),
    async shift(ms) {
      const $set = { nextRunAt: { $add: ['$nextRunAt', ms] }, lockedAt: { $add: ['$lockedAt', ms] } };
      await jobs.updateMany({}, [{ $set }]);
    },
    wipe: async () => void (await client.db().dropDatabase()),
    takeAway: () => mongo.kill().then(() => mongo.revive),
    close: () => client.close(),
  };
});
