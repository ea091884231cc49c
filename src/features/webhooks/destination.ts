import { badInput, Refusal } from '../../base/errors.ts';
import {
  checkDestination,
  isPolled,
  type DestinationDescription,
  type DestinationInput,
} from '../../destinations/index.ts';
import type { Credentials, Webhook } from '../../entities/webhook.ts';
import { hasScope } from '../../api/index.ts';
import type { AddressRules } from '../../transport/index.ts';
import { checkAuthentication, type AuthenticationInput } from './authentication.ts';
import type { WebhookContext } from './deps.ts';
import { checkAccess, type AccessInput } from './url-and-headers.ts';

export interface AddressInput extends AccessInput, AuthenticationInput {
  destination?: DestinationInput | null;
}

/** Where a webhook's messages go: what is stored in the clear, and what goes into its credentials. */
export interface Address {
  columns: Pick<Webhook, 'url' | 'destination'>;
  access: Pick<Credentials, 'password' | 'headers' | 'destination' | 'oauth2' | 'tls'>;
}

export function changesAddress({ url, headers, destination, oauth2, tls }: AddressInput): boolean {
  return [url, headers, destination, oauth2, tls].some((field) => field !== undefined);
}

function mayChoose({ caller, deps }: WebhookContext, name: string): boolean {
  return caller.tenantId === null || deps.destinationRegistry.isForTenants(name);
}

function refuseUnlessChoosable(context: WebhookContext, name: string): void {
  if (mayChoose(context, name)) return;
  throw new Refusal(
    'FORBIDDEN',
    `destination.use: tenants may not choose "${name}" or its servers. Ask the operator to add it to tenantDestinations.`,
  );
}

/** Merges the input into the stored URL or destination. Giving one in place of the other drops the other's secrets. */
export function checkAddress(
  context: WebhookContext,
  input: AddressInput,
  rules: AddressRules,
  stored?: Address,
): Address {
  const current = stored?.columns.destination && {
    url: stored.columns.url,
    setting: stored.columns.destination,
    secrets: stored.access.destination ?? {},
  };
  // The `url` of a webhook with a destination only describes that, and may be given back as it was read.
  const url = current && input.url === current.url ? undefined : input.url;
  const staysDestination = current && input.destination === undefined && url === undefined;
  if (!input.destination && !staysDestination) {
    const http = stored && !current ? { ...stored.access, url: stored.columns.url } : undefined;
    if (!http && url == null) throw badInput('url', 'is required. Give a URL, or a destination in its place.');
    const { url: checkedUrl, ...access } = checkAccess(input, rules, http);
    const authentication = checkAuthentication(context, input, rules, { ...access, url: checkedUrl }, http);
    return {
      columns: { url: checkedUrl, destination: null },
      access: { ...access, ...authentication, destination: undefined },
    };
  }

  if (url != null) throw badInput('destination', 'takes the place of url. Give only one of them.');
  if (input.headers?.some(({ value }) => value != null)) {
    throw badInput('headers', 'are sent only to a URL. Leave them out for a destination.');
  }
  for (const field of ['oauth2', 'tls'] as const) {
    if (input[field]) throw badInput(field, 'applies only to a URL. Leave it out for a destination.');
  }
  if (!input.destination) return stored!;
  const { destinationRegistry } = context.deps;
  const { use } = input.destination;
  if (destinationRegistry.find(use) && use !== current?.setting.use) refuseUnlessChoosable(context, use);
  const checked = checkDestination(destinationRegistry, input.destination, rules, current ?? undefined);
  // A kind is kept from tenants because its client trusts the server, so they may not choose the server either.
  if (checked.hasNewServer) refuseUnlessChoosable(context, use);
  return {
    columns: { url: checked.url, destination: checked.setting },
    access: { password: null, headers: {}, oauth2: undefined, tls: undefined, destination: checked.secrets },
  };
}

/** The options hold user names and key ids, which are hidden from the same keys as those in a URL. */
export function shownDestination(
  { caller }: WebhookContext,
  { destination }: Webhook,
): { use: string; options: string | null } | null {
  if (!destination) return null;
  return {
    use: destination.use,
    options: hasScope(caller, 'WEBHOOKS_WRITE') ? JSON.stringify(destination.options) : null,
  };
}

/** For what acts on deliveries or sends a request. */
export function refusePolled(webhook: Webhook, cure = 'To read events again, poll with "since".'): Webhook {
  if (!isPolled(webhook)) return webhook;
  throw new Refusal('CONFLICT', `Nothing is sent to a poll webhook, and it has no deliveries. ${cure}`);
}

/** The kinds that the caller may choose. */
export function listDestinationModules(context: WebhookContext): DestinationDescription[] {
  return context.deps.destinationRegistry.describe().filter(({ name }) => mayChoose(context, name));
}
