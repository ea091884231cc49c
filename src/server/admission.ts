import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Answer, type Hold } from '../api/index.ts';
import { badInput, messageOf } from '../base/errors.ts';
import { checkJsonShape, SMALL_REQUEST_BYTES } from './json-limits.ts';
import { contextOf } from './keys.ts';

const ADMISSION = 'admission';

/** Stands for a field's name in a refusal. */
export const BODY = 'The request body';

/** Strict, because a payload in which a bad byte had been replaced would no longer be the one that was sent. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function decode(field: string, bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw badInput(field, 'is not UTF-8 text. Send it as UTF-8, and uncompressed.');
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(BODY, `is not JSON (${messageOf(error)}).`);
  }
}

/** One HTTP request's part of its tenant's quota, from its headers until it has both been run and been answered. */
export class Admission {
  private readonly quota;
  private readonly end: () => void;
  private body?: Hold;
  private reservedBytes = 0;
  private isThrottled: boolean;
  /** The response and, while it runs, the operation. The quota is freed when both have ended. */
  private holders = 1;

  constructor(
    private readonly request: FastifyRequest,
    reply: FastifyReply,
  ) {
    const context = contextOf(request);
    this.quota = context.quota;
    this.end = this.quota.requests.open();
    // Most events come as small requests from a key with no tenant, so those skip the throttle.
    this.isThrottled = context.caller.tenantId !== null;
    const answer = (context.answer = new Answer(this.quota, context.deps.limits.answerBytes));
    onClose(reply, () => {
      answer.release();
      this.leave();
    });
  }

  /** While this waits, the body stays unread in the network's buffers. */
  reserveBody(): Promise<void> | undefined {
    const { requestBytes } = this.quota.limits;
    const { headers } = this.request;
    const bytes = Number(headers['content-length'] ?? (headers['transfer-encoding'] ? requestBytes : 0));
    if (bytes <= SMALL_REQUEST_BYTES || bytes > requestBytes || this.holders === 0) return undefined;
    this.body = this.quota.requestBytes.open();
    return this.body.reserve((this.reservedBytes = bytes));
  }

  /** Once the body has been read. */
  receive(body: Buffer): Buffer {
    this.body?.add(body.length - this.reservedBytes);
    if (body.length > SMALL_REQUEST_BYTES) this.isThrottled = true;
    return body;
  }

  /** The text of a JSON body, once it is known to be quick to parse and its tenant may run. */
  async jsonText(body: Buffer): Promise<string> {
    if (body.length > SMALL_REQUEST_BYTES) {
      await this.quota.throttle.wait();
      checkJsonShape(body, this.quota.limits);
    }
    if (this.isThrottled) await this.quota.throttle.wait();
    return decode(BODY, body);
  }

  /** A caller that hangs up frees nothing while its operation still runs. `isCostly` throttles even a small request. */
  async run<Result>(isCostly: boolean, operation: () => Promise<Result>): Promise<Result | undefined> {
    if (this.isThrottled || isCostly) await this.quota.throttle.wait();
    if (this.holders === 0) return undefined;
    this.holders++;
    try {
      return await operation();
    } finally {
      this.leave();
    }
  }

  private leave(): void {
    if (--this.holders > 0) return;
    this.body?.release();
    this.end();
  }
}

/** Node does not close a response that still waits behind another on a connection that is lost. */
function onClose({ raw, request }: FastifyReply, listener: () => void): void {
  const { socket } = request.raw;
  if (socket.destroyed) return listener();
  if (raw.socket) return void raw.once('close', listener);
  socket.setMaxListeners(0).once('close', listener);
  raw.once('socket', () => {
    socket.off('close', listener);
    raw.once('close', listener);
  });
}

export function admissionOf(request: FastifyRequest): Admission {
  return request.getDecorator<Admission>(ADMISSION);
}

/** Makes the routes of `scope`, which must all require a key, count against their caller's quota. A WebSocket has its own. */
export function admitRequests(scope: FastifyInstance): void {
  scope.decorateRequest(ADMISSION, null);
  scope.addHook('preParsing', (request, reply, _body, done) => {
    if (request.ws) return done();
    const admission = new Admission(request, reply);
    request.setDecorator(ADMISSION, admission);
    const room = admission.reserveBody();
    if (room) room.then(() => done(), done);
    else done();
  });
}
