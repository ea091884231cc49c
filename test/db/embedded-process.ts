// Owns an embedded Postgres until it is killed. Like the service, it outlives a first SIGINT or SIGTERM.
import { startEmbeddedPostgres } from '../../src/db/embedded/index.ts';

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => console.log(signal));
await startEmbeddedPostgres({ dataDir: process.argv[2] });
console.log('ready');
