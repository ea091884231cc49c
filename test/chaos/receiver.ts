import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ORDERING_KEYS, type Stream } from './streams.ts';

/** Long enough that every fault meets requests in flight. */
const ANSWER_AFTER_MS = 10;

/** Answers for every stream, and keeps what the verdict needs. */
export async function startReceiver(streams: Stream[]) {
  const byPath = new Map(streams.map((stream) => [`/${stream.name}`, stream]));
  const seen = {
    requests: 0,
    /** For each attempt that arrived again, when it had arrived before, and when it did again. */
    duplicates: [] as { firstMs: number; againMs: number }[],
    outOfOrder: [] as string[],
  };

  function note(stream: Stream, n: number, attempt: number) {
    const nowMs = (stream.lastRequestMs = performance.now());
    const bit = 1 << (attempt - 1);
    if (stream.attempts[n] & bit) seen.duplicates.push({ firstMs: stream.lastSeenMs[n], againMs: nowMs });
    else if (stream.kind === 'ordered') {
      const previous = n - ORDERING_KEYS;
      const isPreviousDone = previous < 0 || stream.attempts[previous] >> (stream.attemptsDueFor(previous) - 1);
      if (!isPreviousDone || stream.newest[n % ORDERING_KEYS] > n) seen.outOfOrder.push(`${stream.name} #${n}`);
      stream.newest[n % ORDERING_KEYS] = n;
    }
    stream.attempts[n] |= bit;
    stream.lastSeenMs[n] = nowMs;
    return attempt <= stream.failuresOf(n) ? 500 : 200;
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const body = await text(request).catch(() => null);
    if (!body) return;
    const attempt = Number(String(request.headers['webhook-attempt-id']).split('_').at(-1));
    const statuses = [JSON.parse(body)].flat().map(({ data }) => note(byPath.get(request.url!)!, data.n, attempt));
    seen.requests++;
    await sleep(ANSWER_AFTER_MS);
    response.writeHead(Math.max(...statuses)).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(seen, {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  });
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;
