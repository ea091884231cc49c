import type { Endpoint } from '../support/receiver.ts';

interface KeyValue {
  key: string;
  value: Record<string, unknown>;
}

interface OtlpSpan {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  status: { code?: number };
  attributes: KeyValue[];
  links: { traceId: string; spanId: string }[];
}

interface Export {
  resourceSpans: { resource: { attributes: KeyValue[] }; scopeSpans: { spans: OtlpSpan[] }[] }[];
}

const flat = (list: KeyValue[]) => Object.fromEntries(list.map(({ key, value }) => [key, Object.values(value)[0]]));

/** The spans that an endpoint has been sent as OTLP in JSON. */
export function spansAt({ requests }: Endpoint) {
  return requests
    .flatMap(({ body }) => (JSON.parse(body) as Export).resourceSpans)
    .flatMap(({ resource, scopeSpans }) =>
      scopeSpans
        .flatMap(({ spans }) => spans)
        .map((span) => ({ ...span, attributes: flat(span.attributes), resource: flat(resource.attributes) })),
    );
}
