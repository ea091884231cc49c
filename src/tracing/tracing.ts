import type { Outcome } from '../base/outcome.ts';

/* What spans are made from. It has no payload, header or error text, since any of them may hold a secret. */

export interface TracedEvent {
  id: string;
  tenantId: string;
  type: string;
  traceparent: string | null;
}

export interface TracedDelivery {
  deliveryId: string;
  eventId: string;
  eventType: string;
  batchId: string | null;
  cycle: number;
  /** Before this attempt. */
  attemptCount: number;
  traceparent?: string | null;
}

export interface TracedAttempt {
  /** Only the host of its URL is recorded. */
  webhook: { id: string; tenantId: string; url: string };
  deliveries: TracedDelivery[];
}

/** Exists only while tracing is on. */
export interface Tracing {
  /**
   * Starts a span for each event, and makes that the event's `traceparent`. Call the result once they are stored:
   * otherwise the spans are dropped.
   */
  startPublishing(events: TracedEvent[]): () => void;
  /** Runs `send` in a span. It gets the headers to add for the receiver, if any. */
  attempt(attempt: TracedAttempt, send: (headers: Record<string, string>) => Promise<Outcome>): Promise<Outcome>;
  /** Exports the spans that are left, and waits only briefly for the collector. Never rejects. */
  close(): Promise<void>;
}
