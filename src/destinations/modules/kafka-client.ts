import { createRequire } from 'node:module';
import kafkajs from 'kafkajs';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(this: RequestQueue): void;
}

// KafkaJS 2.2.4 looks for queued requests every millisecond on each connection, also when it has none. Queueing one
// schedules a look by itself, so the others can go. This is why the version is pinned.
const { prototype } = createRequire(import.meta.url)('kafkajs/src/network/requestQueue') as { prototype: RequestQueue };
const schedule = prototype.scheduleCheckPendingRequests;
prototype.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) schedule.call(this);
};

export const { Kafka, logLevel, Partitioners } = kafkajs;
