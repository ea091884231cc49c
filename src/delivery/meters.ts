import { Counter, Histogram, Registry } from 'prom-client';
import type { Outcome } from '../base/outcome.ts';

/** What this process has done since it started. No label holds an id or anything else that a user chose. */
export class Meters {
  readonly registry = new Registry();

  readonly refusals = this.counter('refusals_total', 'Calls answered with an error, by its code.', ['code']);
  readonly ownFaults = this.counter(
    'own_faults_total',
    'Requests that could not leave, through no fault of the receiver.',
  );
  private readonly requests = this.counter('requests_total', 'Requests sent to receivers, by outcome.', ['outcome']);
  private readonly latency = new Histogram({
    name: 'hookwright_request_duration_seconds',
    help: 'How long receivers took.',
    buckets: [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
    registers: [this.registry],
  });

  countRequest({ errorCode, latencyMs }: Outcome): void {
    this.requests.inc({ outcome: errorCode ?? 'SUCCESS' });
    this.latency.observe(latencyMs / 1000);
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `hookwright_${name}`, help, labelNames, registers: [this.registry] });
  }
}
