import type { Named } from '../api/graphql.ts';
import { changedFields, numberOrNull, textOrNull } from '../ui/editing.ts';
import type { Webhook } from './webhook.ts';

interface Header {
  name: string;
  value: string;
  /** Its value is never shown, so an empty one stands for the stored one. */
  isStored?: boolean;
}

/** A webhook's settings, as its form holds them. */
export interface Draft {
  url: string;
  description: string;
  subscribedEvents: string[];
  filter: string;
  policy: string;
  notifyEmails: string[];
  headers: Header[];
  format: Named<'BodyFormat'>;
  batchSize: number | string;
  maxConcurrency: number | string;
  ratePerSecond: number | string;
  ordered: boolean;
  signer: string;
}

export function draftOf(webhook?: Webhook): Draft {
  return {
    url: webhook?.url ?? '',
    description: webhook?.description ?? '',
    subscribedEvents: webhook?.subscribedEvents.filter((pattern) => pattern !== '*') ?? [],
    filter: webhook?.filter ?? '',
    policy: webhook?.policyName ?? '',
    notifyEmails: webhook?.notifyEmails ?? [],
    headers: webhook?.headers.map(({ name }) => ({ name, value: '', isStored: true })) ?? [],
    format: webhook?.format ?? 'ENVELOPE',
    batchSize: webhook?.batchSize ?? '',
    maxConcurrency: webhook?.maxConcurrency ?? '',
    ratePerSecond: webhook?.ratePerSecond ?? '',
    ordered: webhook?.ordered ?? false,
    signer: webhook?.signer ?? '',
  };
}

/** The server lays these over the stored headers, so one that is kept is left out. */
function headerChanges({ headers }: Draft, before: Draft): Named<'HeaderInput'>[] {
  const isKept = ({ name }: Header): boolean =>
    headers.some((each) => each.name.trim().toLowerCase() === name.toLowerCase());
  return [
    ...headers
      .filter(({ name, value, isStored }) => value || (name && !isStored))
      .map(({ name, value }) => ({ name, value })),
    ...before.headers.filter((old) => !isKept(old)).map(({ name }) => ({ name, value: null })),
  ];
}

function inputOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  return {
    ...draft,
    description: textOrNull(draft.description),
    subscribedEvents: draft.subscribedEvents.length > 0 ? draft.subscribedEvents : null,
    filter: textOrNull(draft.filter),
    policy: textOrNull(draft.policy),
    headers: headerChanges(draft, before),
    batchSize: numberOrNull('Events in a batch', draft.format === 'BATCH' ? draft.batchSize : before.batchSize),
    maxConcurrency: numberOrNull('Requests at once', draft.maxConcurrency),
    ratePerSecond: numberOrNull('Requests a second', draft.ratePerSecond),
    signer: textOrNull(draft.signer),
  };
}

const passwordOf = (url: string): string | undefined => /^[^/]*\/\/[^/:]*:([^/]*)@/.exec(url)?.[1];

/** A stored password is shown as asterisks, and typing beside them would make them part of the new one. */
function checkPassword(url: string, shownUrl: string): void {
  const [typed, mask] = [passwordOf(url), passwordOf(shownUrl)];
  if (mask && typed !== mask && typed?.includes(mask)) {
    throw new Error(`URL: ${mask} stands for the stored password. Leave it as it is, or replace all of it.`);
  }
}

export function changesOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  checkPassword(draft.url, before.url);
  return changedFields(inputOf(draft, before), inputOf(before, before));
}
