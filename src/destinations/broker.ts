import { messageOf } from '../base/errors.ts';
import type { Outcome } from '../base/outcome.ts';
import { ReceiverError } from '../transport/errors.ts';
import { echoMask, ServiceFaultError, type EchoMask } from '../transport/index.ts';
import { textOf } from '../transport/response.ts';
import type { Destination, PreparedMessage } from './destination.ts';
import { isBrokerRefusal, REFUSAL_STATUSES } from './module.ts';
import type { Producers, ProducerSource } from './producers.ts';

const ERROR_CHARS = 1000;

type Result = Pick<Outcome, 'status' | 'errorCode' | 'error' | 'body'>;

function failureOf(error: unknown): Result {
  if (error instanceof ServiceFaultError) throw error;
  if (error instanceof ReceiverError) return error.toOutcome(0);
  const text = textOf(Buffer.from(messageOf(error)), ERROR_CHARS);
  if (!isBrokerRefusal(error)) {
    return { status: 0, errorCode: 'CONNECTION', error: `The connection to the broker failed: ${text}`, body: null };
  }
  const errorCode = error.reason === 'TOO_LARGE' ? 'TOO_LARGE' : 'BROKER';
  const status = REFUSAL_STATUSES[error.reason] ?? REFUSAL_STATUSES.UNAVAILABLE;
  return { status, errorCode, error: text, body: null };
}

/** Hands each message to a destination module's producer, and words the result as an HTTP receiver's would be. */
export class BrokerDestination implements Destination {
  readonly maskedHeaders = {};
  private readonly mask: EchoMask;

  constructor(
    private readonly producers: Pick<Producers, 'send'>,
    private readonly source: ProducerSource,
    private readonly secrets: string[],
  ) {
    this.mask = echoMask(secrets);
  }

  async send({ headers, body, orderingKey, ...attempt }: PreparedMessage): Promise<Outcome> {
    const { timeoutMs, responseBodyChars, signerSecrets } = attempt;
    const startMs = performance.now();
    const result = await this.producers
      .send(this.source, { headers, body, orderingKey }, timeoutMs)
      .then((receipt): Result => {
        const text = receipt ? textOf(Buffer.from(JSON.stringify(receipt)), responseBodyChars) : null;
        return { status: 200, errorCode: null, error: null, body: text };
      }, failureOf);
    const mask = signerSecrets?.length ? echoMask([...this.secrets, ...signerSecrets]) : this.mask;
    return mask({ ...result, headers: {}, latencyMs: Math.round(performance.now() - startMs) });
  }
}
