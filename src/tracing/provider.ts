import { setTimeout } from 'node:timers/promises';
import { diag, DiagLogLevel, type Tracer } from '@opentelemetry/api';
import { setGlobalErrorHandler } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { messageOf } from '../base/errors.ts';

const FLUSH_WAIT_MS = 2000;

const EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
};

export interface Provider {
  tracer: Tracer;
  close(): Promise<void>;
}

/** Sets up the SDK, which reads the endpoint, headers, resource, sampler and limits from the environment. */
export async function startProvider(protocol: keyof typeof EXPORTERS, log: Logger): Promise<Provider> {
  const warn = (message: string): void => log.warn(`OpenTelemetry: ${message}`);
  const reportLoss = (error: unknown): void => warn(`Could not export spans: ${messageOf(error)}`);
  diag.setLogger({ error: warn, warn, info: warn, debug: warn, verbose: warn }, DiagLogLevel.WARN);
  setGlobalErrorHandler(reportLoss);

  const { OTLPTraceExporter } = await EXPORTERS[protocol]();
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'hookwright' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  return {
    tracer: provider.getTracer('hookwright'),
    async close() {
      const timeUp = setTimeout(FLUSH_WAIT_MS, undefined, { ref: false }).then(() => {
        throw new Error('the collector did not answer before the stop');
      });
      await Promise.race([provider.shutdown(), timeUp]).catch(reportLoss);
    },
  };
}
