import type { Logger } from 'pino';
import type { Tracing } from './tracing.ts';

interface TracingOptions {
  log: Logger;
  /** Whether receivers get a `traceparent` header. */
  sendTraceparent: boolean;
}

/** The first of the variables that is not blank. The SDK too reads `process.env`, and takes no other environment. */
function firstSet(...names: string[]): { name: string; value: string } | undefined {
  return names.map((name) => ({ name, value: process.env[name]?.trim() ?? '' })).find(({ value }) => value !== '');
}

/**
 * Loads the SDK only if the `OTEL_*` variables ask for traces. A platform often sets those for all of its programs,
 * so one that cannot be followed turns tracing off and does not stop the start.
 */
export async function startTracing(options: TracingOptions): Promise<Tracing | undefined> {
  const endpoint = firstSet('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT');
  const protocol = firstSet('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL', 'OTEL_EXPORTER_OTLP_PROTOCOL');
  const exporters = firstSet('OTEL_TRACES_EXPORTER')
    ?.value.toLowerCase()
    .split(/\s*,\s*/);
  const isDisabled = firstSet('OTEL_SDK_DISABLED')?.value.toLowerCase() === 'true' || exporters?.includes('none');
  if (isDisabled || !(endpoint || exporters)) return undefined;

  const refuse = (problem: string): undefined => void options.log.warn(`Tracing is off. ${problem}`);
  if (exporters && !exporters.includes('otlp')) return refuse('OTEL_TRACES_EXPORTER: must be otlp or none.');
  // The SDK would send to its default endpoint instead.
  if (endpoint && !(/^https?:\/\//i.test(endpoint.value) && URL.parse(endpoint.value))) {
    return refuse(`${endpoint.name}: must be a URL such as http://collector:4318.`);
  }
  const encoding = protocol?.value.toLowerCase() ?? 'http/protobuf';
  if (encoding !== 'http/protobuf' && encoding !== 'http/json') {
    return refuse(`${protocol!.name}: must be http/protobuf or http/json. Collectors take both on port 4318.`);
  }
  const [{ startProvider }, { Spans }] = await Promise.all([import('./provider.ts'), import('./spans.ts')]);
  return new Spans(await startProvider(encoding, options.log), options.sendTraceparent);
}
