import type { Credentials, Webhook } from '../entities/webhook.ts';
import type { AddressRules } from '../transport/address-rules.ts';
import { endpointOf } from '../transport/endpoint.ts';
import type { Transport } from '../transport/transport.ts';
import type { Destination } from './destination.ts';
import { HttpDestination } from './http.ts';

/** Makes each webhook's destination, from the clients that all of them share. The wiring opens and closes those. */
export class Destinations {
  constructor(private readonly clients: { transport: Transport }) {}

  /** Does no I/O: a destination connects when it first sends. */
  create({ url }: Webhook, { password, headers }: Credentials, rules: AddressRules): Destination {
    const endpoint = endpointOf({ url, password, headers, rules });
    const { maskedHeaders } = endpoint;
    return new HttpDestination(this.clients.transport, { maskedHeaders, authenticate: () => endpoint });
  }
}
