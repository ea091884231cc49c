import { Counter, Registry } from 'prom-client';
import { groupBy } from '../base/collections.ts';
import type { Outcome } from '../base/outcome.ts';

/** What this process has done since it started. No label holds an id or anything else that a user chose. */
export class Meters {
  readonly registry = new Registry();

  readonly refusals = this.counter('refusals_total', 'Calls answered with an error, by its code.', ['code']);
  readonly serviceFaults = this.counter(
    'own_faults_total',
    'Requests that could not leave, through no fault of the receiver.',
  );
  private readonly requests = this.counter('requests_total', 'Requests sent to receivers, by outcome.', ['outcome']);
  private readonly seconds = this.counter('request_seconds_total', 'The time that receivers took over those requests.');

  countRequests(outcomes: Outcome[]): void {
    for (const [outcome, { length }] of groupBy(outcomes, ({ errorCode }) => errorCode ?? 'SUCCESS')) {
      this.requests.inc({ outcome }, length);
    }
    this.seconds.inc(outcomes.reduce((sum, { latencyMs }) => sum + latencyMs, 0) / 1000);
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `hookwright_${name}`, help, labelNames, registers: [this.registry] });
  }
}
