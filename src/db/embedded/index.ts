export { findEmbeddedPostgres, hasEmbeddedPostgres, startEmbeddedPostgres } from './server.ts';
