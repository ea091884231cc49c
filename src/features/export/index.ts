/** Streams the logs of events, deliveries and attempts as records. */
export { EXPORTS } from './export.ts';
export { FORMATS, type Format } from './formats.ts';
