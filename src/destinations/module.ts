import type { Socket } from 'node:net';
import type { z } from 'zod';
import type { Outcome } from '../base/outcome.ts';
import type { PreparedMessage } from './destination.ts';

export type BrokerMessage = Pick<PreparedMessage, 'headers' | 'body' | 'orderingKey'>;

export interface Server {
  host: string;
  port: number;
  isTls: boolean;
}

/** The way out for a module: it applies the address rules and the proxy. Its errors should be thrown on unchanged. */
export interface Network {
  /** A connected socket, with the certificate verified if `isTls`. It is destroyed after the producer is closed. */
  connect(server: Server): Promise<Socket>;
  /** One POST over the pooled connections. Resolves for any status, with the start of the body. */
  post(url: string, headers: Record<string, string>, body: Buffer): Promise<HttpAnswer>;
}

export type HttpAnswer = Pick<Outcome, 'status' | 'headers' | 'body'>;

/** One webhook's link to its broker. It is closed when idle, and replaced after a timeout or a failed connection. */
export interface Producer {
  /**
   * Resolves once the broker has acknowledged the message, with a receipt for the log if it gives one. It is called
   * concurrently. Rejects with a BrokerRefusal if the broker refuses; any other error is a failed connection.
   */
  send(message: BrokerMessage): Promise<object | void>;
  close?(): Promise<void>;
}

export interface DestinationModule<Options extends z.ZodObject = z.ZodObject> {
  /** What a webhook writes after `use`. */
  name: string;
  description?: string;
  options: Options;
  /** The options that are stored encrypted and shown masked. Each must be a string. */
  secrets?: readonly (keyof z.input<Options> & string)[];
  /**
   * A URL without credentials for each server that the options name. The first is shown as the webhook's `url`.
   * Stored secrets are kept only while no new scheme, host or port appears here.
   */
  addresses(options: z.output<Options>): string[];
  connect(options: z.output<Options>, network: Network): Producer | Promise<Producer>;
}

/** A broker's refusal is logged with the HTTP status that means the same, so that one policy serves every kind. */
export const REFUSAL_STATUSES = {
  INVALID: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  THROTTLED: 429,
  UNAVAILABLE: 503,
};

export type RefusalReason = keyof typeof REFUSAL_STATUSES;

/** The broker answered, and did not take the message. */
export class BrokerRefusal extends Error {
  override readonly name = 'BrokerRefusal';

  constructor(
    readonly reason: RefusalReason,
    message: string,
  ) {
    super(message);
  }
}

/** Not `instanceof`: the config file's loader may have its own copy of the class. */
export function isBrokerRefusal(error: unknown): error is BrokerRefusal {
  return (error as Partial<Error> | null | undefined)?.name === 'BrokerRefusal';
}

/** Infers the types of `addresses` and `connect` from the options. */
export function defineDestination<Options extends z.ZodObject>(
  module: DestinationModule<Options>,
): DestinationModule<Options> {
  return module;
}
