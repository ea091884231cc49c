import type { UseFormReturnType } from '@mantine/form';
import { STANDARD_ENVELOPE, type Envelope } from '../../../../src/base/envelope.ts';
import type { Named } from '../../api/graphql.ts';
import type { Values } from '../../policies/form/schema.ts';
import { changedFields, numberOrNull, textOrNull } from '../../ui/editing.ts';
import { applies, type Rules } from '../rules.ts';
import type { Webhook } from '../webhook.ts';

interface Header {
  name: string;
  value: string;
  /** Its value is never shown, so an empty one stands for the stored one. */
  isStored?: boolean;
}

export type EnvelopeNames = Record<keyof Envelope, string>;

/** A webhook's settings, as its form holds them. */
export interface Draft {
  /** The name of a destination module. Empty: the URL. */
  use: string;
  /** For each module that has been chosen, so that a look at another loses nothing. */
  options: Record<string, Values>;
  url: string;
  description: string;
  uid: string;
  metadata: string;
  subscribedEvents: string[];
  channels: string[];
  filter: string;
  policy: string;
  notifyEmails: string[];
  headers: Header[];
  usesOauth2: boolean;
  oauth2: { tokenUrl: string; clientId: string; clientSecret: string; scopes: string[]; audience: string };
  /** An empty key stands for the stored one. */
  tls: Record<keyof Named<'TlsInput'>, string>;
  format: Named<'BodyFormat'>;
  /** An empty name leaves the field out. */
  envelope: EnvelopeNames;
  transform: string;
  batchSize: number | string;
  maxConcurrency: number | string;
  ratePerSecond: number | string;
  ordered: boolean;
  signer: string;
}

export interface FormProps {
  form: UseFormReturnType<Draft>;
  rules: Rules;
  /** Whose recent events a transform is tried on. */
  tenantId?: string;
}

/** Of a webhook, or of the operator's defaults for a new one. */
export function draftOf(from: Omit<Rules['defaults'], 'signatureScheme'> & Partial<Webhook>): Draft {
  const { destination, subscribedEvents, oauth2, tls } = from;
  const { id, type, timestamp, data } = from.envelope ?? STANDARD_ENVELOPE;
  return {
    use: destination?.use ?? '',
    options: destination ? { [destination.use]: JSON.parse(destination.options ?? '{}') } : {},
    url: destination ? '' : (from.url ?? ''),
    description: from.description ?? '',
    uid: from.uid ?? '',
    metadata: from.metadata ?? '',
    subscribedEvents: subscribedEvents.join() === '*' ? [] : subscribedEvents,
    channels: from.channels ?? [],
    filter: from.filter ?? '',
    policy: from.policyName ?? '',
    notifyEmails: from.notifyEmails ?? [],
    headers: from.headers?.map(({ name }) => ({ name, value: '', isStored: true })) ?? [],
    usesOauth2: Boolean(oauth2),
    oauth2: {
      tokenUrl: oauth2?.tokenUrl ?? '',
      clientId: oauth2?.clientId ?? '',
      clientSecret: oauth2?.clientSecret ?? '',
      scopes: oauth2?.scopes ?? [],
      audience: oauth2?.audience ?? '',
    },
    tls: { clientCertificate: tls?.clientCertificate ?? '', clientKey: '', trustedCa: tls?.trustedCa ?? '' },
    format: from.format,
    envelope: { id: id ?? '', type: type ?? '', timestamp: timestamp ?? '', data },
    transform: from.transform ?? '',
    batchSize: from.batchSize,
    maxConcurrency: from.maxConcurrency ?? '',
    ratePerSecond: from.ratePerSecond ?? '',
    ordered: from.ordered,
    signer: from.signer ?? '',
  };
}

export function hasEnvelope({ format, transform }: Pick<Webhook, 'format' | 'transform'>): boolean {
  return !transform && (format === 'ENVELOPE' || format === 'BATCH');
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

/** The server drops a URL's settings for a destination, and the reverse, so only those of the choice are given. */
function addressOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  const { use, options, url, oauth2, tls } = draft;
  if (use) return { destination: { use, options: JSON.stringify(options[use] ?? {}) } };
  const pems = {
    clientCertificate: textOrNull(tls.clientCertificate),
    clientKey: textOrNull(tls.clientKey),
    trustedCa: textOrNull(tls.trustedCa),
  };
  return {
    url,
    headers: headerChanges(draft, before),
    oauth2: draft.usesOauth2 ? { ...oauth2, audience: textOrNull(oauth2.audience) } : null,
    tls: Object.values(pems).some(Boolean) ? pems : null,
  };
}

/** A field that the form has stopped showing stays as it was. */
function bodyOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  const { format, batchSize } = draft.transform ? before : draft;
  const { id, type, timestamp, data } = (hasEnvelope(draft) ? draft : before).envelope;
  return {
    format,
    batchSize: numberOrNull('Events in a batch', format === 'BATCH' ? batchSize : before.batchSize),
    envelope: { id: textOrNull(id), type: textOrNull(type), timestamp: textOrNull(timestamp), data: textOrNull(data) },
    transform: textOrNull(draft.transform),
  };
}

/** Null would bring back the operator's default, so "all events" and "no signer" are spelt out. */
function inputOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  const { subscribedEvents, channels, notifyEmails, ordered, signer } = draft;
  return {
    ...addressOf(draft, before),
    ...bodyOf(draft, before),
    description: textOrNull(draft.description),
    uid: textOrNull(draft.uid),
    metadata: textOrNull(draft.metadata),
    subscribedEvents: subscribedEvents.length > 0 ? subscribedEvents : ['*'],
    channels,
    filter: textOrNull(draft.filter),
    policy: textOrNull(draft.policy),
    notifyEmails,
    maxConcurrency: numberOrNull('Requests at once', draft.maxConcurrency),
    ratePerSecond: numberOrNull('Requests a second', draft.ratePerSecond),
    ordered,
    signer,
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

/** Only what was chosen in the form, so that the server fills in the rest. */
export function changesOf(draft: Draft, before: Draft): Named<'UpdateWebhookInput'> {
  checkPassword(draft.url, before.url);
  const changes = changedFields(inputOf(draft, before), inputOf(before, before));
  return Object.fromEntries(Object.entries(changes).filter(([field]) => applies(field, draft.use)));
}
