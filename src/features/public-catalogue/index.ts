/** The event types that are not restricted, as web pages and as an OpenAPI document, for anyone to read. */
export type { PublicCatalogueDeps } from './deps.ts';
export { PublicCatalogue, type Published } from './public-catalogue.ts';
export { styleOf } from './style.ts';
