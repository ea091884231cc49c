import {
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type Link,
  type Span,
  type SpanContext,
} from '@opentelemetry/api';
import { parseTraceParent } from '@opentelemetry/core';
import type { Outcome } from '../base/outcome.ts';
import type { Provider } from './provider.ts';
import type { TracedAttempt, TracedDelivery, TracedEvent, Tracing } from './tracing.ts';

function spanContextOf(traceparent?: string | null): SpanContext | null {
  const parsed = traceparent ? parseTraceParent(traceparent) : null;
  return parsed && { ...parsed, isRemote: true };
}

function under(traceparent?: string | null): Context {
  const parent = spanContextOf(traceparent);
  return parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
}

function traceparentOf(span: Span): string {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;
}

function attributesOf({ eventId, eventType, deliveryId, cycle }: TracedDelivery): Attributes {
  return {
    'hookwright.event.id': eventId,
    'hookwright.event.type': eventType,
    'hookwright.delivery.id': deliveryId,
    'hookwright.delivery.cycle': cycle,
  };
}

function linksTo(deliveries: TracedDelivery[]): Link[] {
  return deliveries.flatMap((delivery) => {
    const context = spanContextOf(delivery.traceparent);
    return context ? { context, attributes: attributesOf(delivery) } : [];
  });
}

function markFailed(span: Span, errorType: string): void {
  span.setAttribute('error.type', errorType).setStatus({ code: SpanStatusCode.ERROR });
}

/** Decides all that is in a span. */
export class Spans implements Tracing {
  constructor(
    private readonly provider: Provider,
    private readonly sendTraceparent: boolean,
  ) {}

  startPublishing(events: TracedEvent[]): () => void {
    const spans = events.map((event) => {
      const attributes = {
        'hookwright.tenant.id': event.tenantId,
        'hookwright.event.id': event.id,
        'hookwright.event.type': event.type,
      };
      const options = { kind: SpanKind.PRODUCER, attributes };
      const span = this.provider.tracer.startSpan('publish', options, under(event.traceparent));
      event.traceparent = traceparentOf(span);
      return span;
    });
    return () => spans.forEach((span) => span.end());
  }

  async attempt(attempt: TracedAttempt, send: (headers: Record<string, string>) => Promise<Outcome>): Promise<Outcome> {
    const span = this.startAttempt(attempt);
    try {
      const outcome = await send(this.sendTraceparent ? { traceparent: traceparentOf(span) } : {});
      if (outcome.status !== 0) span.setAttribute('http.response.status_code', outcome.status);
      if (outcome.errorCode) markFailed(span, outcome.errorCode);
      return outcome;
    } catch (error) {
      markFailed(span, 'SERVICE_FAULT');
      throw error;
    } finally {
      span.end();
    }
  }

  close(): Promise<void> {
    return this.provider.close();
  }

  private startAttempt({ webhook, deliveries }: TracedAttempt): Span {
    const { tracer } = this.provider;
    const first = deliveries[0]!;
    const kind = SpanKind.CLIENT;
    const attributes: Attributes = {
      'hookwright.tenant.id': webhook.tenantId,
      'hookwright.webhook.id': webhook.id,
      'hookwright.attempt.number': first.attemptCount + 1,
      'server.address': URL.parse(webhook.url)?.hostname,
    };
    if (first.batchId === null) {
      Object.assign(attributes, attributesOf(first));
      return tracer.startSpan('attempt', { kind, attributes }, under(first.traceparent));
    }
    // A span has one parent, and a batch has many events.
    Object.assign(attributes, { 'hookwright.batch.id': first.batchId, 'hookwright.batch.size': deliveries.length });
    return tracer.startSpan('attempt batch', { kind, attributes, links: linksTo(deliveries) }, ROOT_CONTEXT);
  }
}
