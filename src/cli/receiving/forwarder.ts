import { Ids } from '../../base/ids.ts';
import type { Outcome } from '../../base/outcome.ts';
import { sleep } from '../../client/http.ts';
import type { PolledEvent } from '../../client/index.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { bodyOf, bodySettingsOf, identityOf, outcomeOfFailedTransform, signRequest } from '../../queue/index.ts';
import { BUILT_IN_SIGNERS } from '../../signers/index.ts';
import { createSigning, Transport, type Endpoint, type Signing } from '../../transport/index.ts';
import { CommandError } from '../shared/errors.ts';

/** Long enough to step through a handler in a debugger. */
const TIMEOUT_MS = 300_000;
const RESPONSE_CHARS = 1000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 2000;
const MOST_ATTEMPTS = 5;
/** What a proxy in front of a restarting server answers. */
const RESTARTING = [502, 503, 504];

/** The settings that decide what a webhook's requests look like. */
export type Shape = Pick<Webhook, 'id' | 'tenantId' | 'format' | 'envelope' | 'transform' | 'batchSize' | 'signer'>;

export interface Forwarded extends Pick<Outcome, 'status' | 'error' | 'latencyMs'> {
  sentAt: string;
  /** The `webhook-id` header. */
  id: string;
  /** Null for a batch. */
  type: string | null;
  attempt: number;
  willRetry: boolean;
  responseBody: string | null;
}

function signingOf({ signer: name }: Shape, secret: string): Signing {
  const signer = BUILT_IN_SIGNERS.find((one) => one.name === name);
  if (!name || signer) return createSigning([secret], signer);
  throw new CommandError(
    `The signer "${name}" is in the service's config file, so it cannot sign here. Add --no-signer.`,
  );
}

/** Sends events to one URL in order, as the service would shape and sign them for a webhook. */
export class Forwarder {
  private readonly ids = new Ids(Date);
  private readonly sign: Signing;
  private readonly transport = new Transport();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly shape: Shape,
    secret: string,
    private readonly report: (forwarded: Forwarded) => void,
  ) {
    this.sign = signingOf(shape, secret);
  }

  async forward(events: PolledEvent[], stop: AbortSignal): Promise<void> {
    const size = bodySettingsOf(this.shape).format === 'BATCH' ? this.shape.batchSize : 1;
    for (let from = 0; from < events.length && !stop.aborted; from += size) {
      await this.deliver(events.slice(from, from + size), stop);
    }
  }

  /** Aborts the request that is in flight. */
  close(): Promise<void> {
    return this.transport.close();
  }

  /**
   * Waits for as long as nothing listens. Any other retry is counted, so that an event that crashes the server does not
   * hold up those behind it.
   */
  private async deliver(events: PolledEvent[], stop: AbortSignal): Promise<void> {
    const { endpoint, ids, shape } = this;
    const settings = bodySettingsOf(shape);
    const contents = events.map(({ id, type, messageId, payload }) => ({
      eventId: id,
      eventType: type,
      messageId,
      payload,
    }));
    const batchId = settings.format === 'BATCH' ? ids.next('bat') : null;
    const delivery = { ...contents[0]!, deliveryId: ids.next('dlv'), batchId, cycle: 1 };
    const made = await bodyOf(settings, shape.tenantId, contents);

    for (let attempt = 1, refusals = 0; !stop.aborted;) {
      const identity = identityOf(delivery, attempt, settings.format);
      const send = (body: string): Promise<Outcome> => {
        const unsigned = {
          identity,
          body: Buffer.from(body),
          orderingKey: null,
          timeoutMs: TIMEOUT_MS,
          responseBodyChars: RESPONSE_CHARS,
        };
        const { message } = signRequest({ sign: this.sign, safeToLog: new Set() }, Date.now(), unsigned);
        return this.transport.send({ ...message, endpoint });
      };
      const sentAt = new Date().toISOString();
      const { status, errorCode, error, latencyMs, body } =
        made.body === null ? outcomeOfFailedTransform(made.error) : await send(made.body);
      const isDown = errorCode === 'CONNECTION' && error!.includes('was refused');
      const willRetry =
        isDown || (attempt < MOST_ATTEMPTS && (errorCode === 'CONNECTION' || RESTARTING.includes(status)));
      refusals = isDown ? refusals + 1 : 0;
      if (refusals <= 1) {
        const { id, eventType: type } = identity;
        this.report({ sentAt, id, type, attempt, status, error, latencyMs, willRetry, responseBody: body });
      }
      if (!willRetry) return;
      await sleep(Math.min(FIRST_PAUSE_MS * 2 ** (attempt + refusals - 1), LONGEST_PAUSE_MS), stop);
      if (!isDown) attempt++;
    }
  }
}
