import type { Named } from '../api/graphql.ts';
import { numberOrNull, textOrNull } from '../ui/editing.ts';
import type { Webhook } from './webhook.ts';

/** A webhook's settings, as its form holds them. */
export interface Draft {
  url: string;
  description: string;
  subscribedEvents: string[];
  filter: string;
  policy: string;
  notifyEmails: string[];
  headers: { name: string; value: string }[];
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
    headers: webhook?.headers ?? [],
    format: webhook?.format ?? 'ENVELOPE',
    batchSize: webhook?.batchSize ?? '',
    maxConcurrency: webhook?.maxConcurrency ?? '',
    ratePerSecond: webhook?.ratePerSecond ?? '',
    ordered: webhook?.ordered ?? false,
    signer: webhook?.signer ?? '',
  };
}

function inputOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  const headers = draft.headers.filter(({ name, value }) => name || value);
  const removed = before.headers.filter((old) => !headers.some(({ name }) => name.trim().toLowerCase() === old.name));
  return {
    ...draft,
    description: textOrNull(draft.description),
    subscribedEvents: draft.subscribedEvents.length > 0 ? draft.subscribedEvents : null,
    filter: textOrNull(draft.filter),
    policy: textOrNull(draft.policy),
    headers: [...headers, ...removed.map(({ name }) => ({ name, value: null }))],
    batchSize: numberOrNull(draft.batchSize),
    maxConcurrency: numberOrNull(draft.maxConcurrency),
    ratePerSecond: numberOrNull(draft.ratePerSecond),
    signer: textOrNull(draft.signer),
  };
}

/** Only what was edited: the rest may have been changed meanwhile, or be something that this key may not set. */
export function changesOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  const isEdited = (name: keyof Draft): boolean => JSON.stringify(draft[name]) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(inputOf(draft, before)).filter(([name]) => isEdited(name as keyof Draft)));
}
