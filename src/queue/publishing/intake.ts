import { Refusal } from '../../base/errors.ts';
import { awaited, inSlices, type Work } from '../../base/time-slices.ts';
import { TenantTotals } from '../tenant-totals.ts';
import { checkEvent, type EventInput, type NewEvent, type Rules } from './check-event.ts';
import { CommitQueue, type Weighed } from './commit-queue.ts';
import type { Published } from './plan.ts';
import { Publication } from './publication.ts';
import type { Publisher, PublishResults } from './publisher.ts';

/** About what an event costs, in memory and to store, beside its payload. */
const EVENT_BYTES = 512;
/** About what a delivery costs to store. */
const DELIVERY_BYTES = 512;
/** About what a delivery that is not stored yet costs in memory. */
const ROUTED_DELIVERY_BYTES = 32;

interface PendingPublish extends Weighed {
  publication: Publication;
  /** With null, nothing was stored, and it must be routed again. */
  resolve(results: Published[] | null): void;
  reject(error: unknown): void;
}

/** Takes events in from the API: checks them, routes them, and lets callers that arrive together share a commit. */
export class Intake {
  private readonly commits = new CommitQueue<PendingPublish>((pending) => this.commit(pending));
  private readonly pendingBytes = new TenantTotals();

  constructor(
    private readonly publisher: Publisher,
    private readonly rules: Rules,
  ) {}

  /** Stores all the events or none, and resolves once they are durably committed. `inputs` must not be empty. */
  async publish(inputs: EventInput[]): Promise<Published[]> {
    const { batchEvents } = this.rules.limits;
    if (inputs.length > batchEvents) {
      const problem = `has ${inputs.length} events, and the limit is ${batchEvents}. Split the batch.`;
      throw new Refusal('LIMIT_EXCEEDED', `inputs: ${problem}`);
    }
    const { tenantId } = inputs[0]!;
    const bytes = inputs.reduce((sum, { payload }) => sum + payload.length + EVENT_BYTES, 0);
    this.refuseIfFull(tenantId, 0);
    this.pendingBytes.add(tenantId, bytes);
    try {
      const publication = new Publication(await inSlices(tenantId, this.check(inputs)));
      let results: Published[] | null;
      do {
        await this.publisher.route(publication);
        results = await this.queue(publication, bytes);
      } while (!results);
      return results;
    } finally {
      this.pendingBytes.add(tenantId, -bytes);
    }
  }

  private *check(inputs: EventInput[]): Work<NewEvent[]> {
    const events: NewEvent[] = [];
    for (const [index, input] of inputs.entries()) {
      if (index > 0) yield;
      events.push(yield* awaited(checkEvent(inputs.length > 1 ? `inputs[${index}].` : '', input, this.rules)));
    }
    return events;
  }

  private async queue(publication: Publication, bytes: number): Promise<Published[] | null> {
    const { tenantId, deliveryCount } = publication;
    // Only now is it known how many webhooks the events reach, and so all that they hold in memory.
    const routedBytes = deliveryCount * ROUTED_DELIVERY_BYTES;
    if (routedBytes > bytes) this.refuseIfFull(tenantId, bytes);
    this.pendingBytes.add(tenantId, routedBytes);
    try {
      const weight = bytes + deliveryCount * DELIVERY_BYTES;
      return await new Promise((resolve, reject) =>
        this.commits.add({ tenantId, weight, publication, resolve, reject }),
      );
    } finally {
      this.pendingBytes.add(tenantId, -routedBytes);
    }
  }

  /** One tenant may fill half of the room, so there is always some for the others. */
  private refuseIfFull(tenantId: string, ownBytes: number): void {
    const most = this.rules.limits.pendingPublishBytes;
    if (this.pendingBytes.total - ownBytes <= most && this.pendingBytes.of(tenantId) - ownBytes <= most / 2) return;
    const message = 'Events arrive faster than they can be stored. Nothing was stored; send again shortly.';
    throw new Refusal('UNAVAILABLE', message);
  }

  /** Publications whose routes are cached commit first, so that they do not wait while the others' are loaded. */
  private async commit(all: PendingPublish[]): Promise<void> {
    let pending = all;
    const answer = async (store: (publications: Publication[]) => Promise<PublishResults>): Promise<void> => {
      const results = await store(pending.map(({ publication }) => publication));
      pending = pending.filter(({ publication, resolve, reject }) => {
        const result = results.get(publication);
        if (result instanceof Refusal) reject(result);
        else if (result) resolve(result);
        return !result;
      });
    };
    try {
      await answer((publications) => this.publisher.commitRouted(publications));
      if (pending.length > 0) await answer((publications) => this.publisher.commitAny(publications));
      for (const { resolve } of pending) resolve(null);
    } catch (error) {
      for (const { reject } of pending) reject(error);
    }
  }
}
