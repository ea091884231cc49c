// The receiver's process. A bad signature or a malformed request ends it, which fails the run.
import { once } from 'node:events';
import net, { type AddressInfo, type Socket } from 'node:net';
import tls from 'node:tls';
import { Webhook } from 'standardwebhooks';
import { times } from '../harness/load.ts';
import { nowMs } from '../harness/time.ts';
import { secretOf, SLOW_MS, STAMP, type Answers, type Behaviour, type ReceiverSettings } from './protocol.ts';
import { readRequests, type Request } from './requests.ts';

const VERIFY_ONE_IN = 251;
const SIGNED_HEADERS = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];

function response(status: string, body: string): Buffer {
  const headers = `date: ${new Date().toUTCString()}\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
  return Buffer.from(`HTTP/1.1 ${status}\r\n${headers}\r\n\r\n${body}`);
}

const OK = response('200 OK', '{"received":true}');
const FAILURE = response('500 Internal Server Error', '{"error":"try again"}');

const answers: Answers = { tally: { delivered: 0, lastDeliveredMs: 0, duplicates: 0, hung: 0 }, timesMs: [] };
const { tally, timesMs } = answers;
const delivered = new Set<string>();
const failedAtMs = new Map<string, number>();
let requests = 0;

function accept(socket: Socket, key: string): void {
  socket.write(OK);
  if (delivered.add(key).size === tally.delivered) return void tally.duplicates++;
  tally.delivered++;
  tally.lastDeliveredMs = nowMs();
}

const behaviours: Record<Behaviour, (socket: Socket, key: string, request: Request) => void> = {
  quick: accept,
  timed(socket, key, request) {
    const body = request.body();
    const at = body.indexOf(STAMP);
    if (at >= 0 && !delivered.has(key)) timesMs.push(nowMs() - parseFloat(body.slice(at + STAMP.length)));
    accept(socket, key);
  },
  slow: (socket, key) => setTimeout(accept, SLOW_MS, socket, key),
  flaky(socket, key) {
    if (!failedAtMs.has(key)) {
      failedAtMs.set(key, nowMs());
      return void socket.write(FAILURE);
    }
    if (!delivered.has(key)) timesMs.push(nowMs() - failedAtMs.get(key)!);
    accept(socket, key);
  },
  hanging: () => tally.hung++,
};

function serve(socket: Socket): void {
  socket.setNoDelay().on('error', () => {}); // Senders reset connections when they time out or stop.
  readRequests(socket, (request) => {
    const { path } = request;
    if (requests++ % VERIFY_ONE_IN === 0) {
      const headers = Object.fromEntries(SIGNED_HEADERS.map((name) => [name, request.header(name)]));
      new Webhook(secretOf(path)).verify(request.body(), headers);
    }
    // Joining copies the text. Slices would keep the head of every request alive.
    const key = [path, request.header('webhook-id')].join();
    behaviours[path.slice(1, path.lastIndexOf('/')) as Behaviour](socket, key, request);
  });
}

const settings = JSON.parse(process.argv[2]!) as ReceiverSettings;
const origins = await Promise.all(
  times(settings.origins, async () => {
    const server = settings.tls ? tls.createServer(settings.tls, serve) : net.createServer(serve);
    await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
    return `${settings.tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }),
);
process.on('message', (question: keyof Answers) => process.send!(answers[question]));
process.on('disconnect', () => process.exit());
console.log(`Listening at ${origins.join()}`);
