import type { NewEvent } from './check-event.ts';
import { Subject } from './filter.ts';
import type { Route, Subscriber } from './routes.ts';

/** How long filters may run before the process turns to other work. */
const SLICE_MS = 10;

/** Each filter's verdict on an event. It holds when the event is planned again, also after its route has changed. */
const verdicts = new WeakMap<NewEvent, Map<string, boolean>>();

/** A tenant's slow calls take turns, so that many of them get no more of the process than one. */
const slowCalls = new Map<string, { work: Generator<string>; resolve(): void }[]>();

/** Pauses before each evaluation, naming the tenant that it is for. */
function* evaluations(call: NewEvent[], routes: Map<string, Route>): Generator<string> {
  for (const event of call) {
    const { filters } = routes.get(event.tenantId)!.audienceOf(event.type);
    if (filters.length === 0) continue;
    const known = verdicts.get(event) ?? new Map<string, boolean>();
    verdicts.set(event, known);
    const subject = new Subject(event, filters.length);
    for (const filter of filters) {
      if (known.has(filter)) continue;
      yield event.tenantId;
      known.set(filter, subject.judge(filter).matches);
    }
  }
}

function finishInSlices(tenantId: string, work: Generator<string>): Promise<void> {
  return new Promise((resolve) => {
    const queue = slowCalls.get(tenantId) ?? [];
    if (queue.push({ work, resolve }) > 1) return;
    slowCalls.set(tenantId, queue);
    setImmediate(function slice() {
      const endsAt = performance.now() + SLICE_MS;
      while (queue[0] && performance.now() < endsAt) if (queue[0].work.next().done) queue.shift()!.resolve();
      if (queue.length > 0) setImmediate(slice);
      else slowCalls.delete(tenantId);
    });
  });
}

/** Runs the filters for one commit, in which each tenant has one slice of time. */
export class Screening {
  private readonly spentMs = new Map<string, number>();
  private readonly hasFilters: boolean;

  constructor(private readonly routes: Map<string, Route>) {
    this.hasFilters = [...routes.values()].some((route) => route.hasFilters);
  }

  /** Null if the call's filters have all run. Otherwise they go on in the background, and this resolves after them. */
  run(call: NewEvent[]): Promise<void> | null {
    if (!this.hasFilters) return null;
    const work = evaluations(call, this.routes);
    for (let next = work.next(); !next.done;) {
      const tenantId = next.value;
      const spentMs = this.spentMs.get(tenantId) ?? 0;
      if (spentMs > SLICE_MS) return finishInSlices(tenantId, work).then(() => this.spentMs.clear());
      const startedAt = performance.now();
      next = work.next();
      this.spentMs.set(tenantId, spentMs + performance.now() - startedAt);
    }
    return null;
  }

  /** The webhooks that want an event whose filters have run. */
  receiversOf(event: NewEvent): Subscriber[] {
    const { webhooks, filters } = this.routes.get(event.tenantId)!.audienceOf(event.type);
    if (filters.length === 0) return webhooks;
    const known = verdicts.get(event)!;
    return webhooks.filter(({ filter }) => filter === null || known.get(filter));
  }
}
