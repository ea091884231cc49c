import type { Outcome } from '../base/outcome.ts';

/** One attempt's message, signed and ready to leave. Nothing in it depends on the kind of destination. */
export interface PreparedMessage {
  /** The ids, event type, timestamp and signatures. A broker carries them as attributes. */
  headers: Record<string, string>;
  /** The secrets that a signer put in `headers`, which the outcome must not repeat. */
  signerSecrets: string[] | undefined;
  body: Buffer;
  /** The event's. For one that has none, and for a batch: empty if the webhook is ordered, else null. */
  orderingKey: string | null;
  /** For the whole attempt: getting credentials, connecting and the answer. */
  timeoutMs: number;
  /** How much of the answer's body to keep. */
  responseBodyChars: number;
}

/**
 * Where one webhook's messages go. The queue makes a new one whenever it reloads the webhook, and drops the old one
 * without closing it. Whatever lives longer, such as connections, belongs to a client that the destinations share.
 */
export interface Destination {
  /** The headers that it adds to each message, as the log shows them, by lower-case name. */
  readonly maskedHeaders: Readonly<Record<string, string>>;
  /**
   * Makes one attempt. Whatever the receiver does is an outcome, with secrets masked. Rejects only for a service fault.
   */
  send(message: PreparedMessage): Promise<Outcome>;
}
