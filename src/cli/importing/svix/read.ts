import pMap from 'p-map';
import { z } from 'zod';
import { count } from '../../shared/output.ts';
import type { SvixApi } from './api.ts';

const APPLICATIONS_AT_ONCE = 4;
const ENDPOINTS_AT_ONCE = 2;

const names = z.array(z.string()).nullish();
const texts = z.record(z.string(), z.string());

/* Older servers say `rateLimit` for `throttleRate`, `filterTypes` for `eventTypes`, and have one `featureFlag`. */

const shared = {
  id: z.string(),
  uid: z.string().nullish(),
  metadata: texts.default({}),
  throttleRate: z.number().nullish(),
  rateLimit: z.number().nullish(),
};

const application = z.object({ ...shared, name: z.string() });

const endpoint = z.object({
  ...shared,
  url: z.string(),
  description: z.string().nullish(),
  disabled: z.boolean().default(false),
  eventTypes: names,
  filterTypes: names,
  channels: names,
});

const eventType = z.object({
  name: z.string(),
  description: z.string().nullish(),
  archived: z.boolean().default(false),
  deprecated: z.boolean().default(false),
  groupName: z.string().nullish(),
  featureFlag: z.string().nullish(),
  featureFlags: names,
  /** By version. */
  schemas: z.record(z.string(), z.unknown()).nullish(),
});

const headers = z.object({ headers: texts, sensitive: z.array(z.string()) });
const secret = z.object({ key: z.string() });
const identified = z.object({ id: z.string() });

/** What only the hosted Svix has, by its route under an endpoint. Each shape tells whether it is in use. */
const FEATURES = {
  transformation: z.object({ enabled: z.boolean().default(false) }).transform(({ enabled }) => enabled),
  oauth: z.object({}).transform(() => true),
  mtls: z.object({}).transform(() => true),
  ca: z.object({ cert: z.string().nullish() }).transform(({ cert }) => Boolean(cert)),
};

export type Feature = keyof typeof FEATURES;
export type SvixEventType = z.infer<typeof eventType>;

export interface SvixEndpoint extends z.infer<typeof endpoint>, z.infer<typeof headers>, z.infer<typeof secret> {
  /** Those in use. `unknown` means that Svix refused to say. */
  features: { name: Feature; use: true | 'unknown' }[];
}

export interface SvixApplication extends z.infer<typeof application> {
  endpoints: SvixEndpoint[];
  /** Polling endpoints, FIFO endpoints, queues and the like. */
  destinations: { id: string }[];
}

export interface SvixAccount {
  eventTypes: SvixEventType[];
  applications: SvixApplication[];
  operationalEndpoints: { id: string }[];
}

/** The answers of a server, or a plan, that lacks a feature. */
const NOT_OFFERED = { emptyOn: [403, 404, 501] };

async function readEndpoint(api: SvixApi, list: string, listed: z.infer<typeof endpoint>): Promise<SvixEndpoint> {
  const path = `${list}/${encodeURIComponent(listed.id)}`;
  const features: SvixEndpoint['features'] = [];
  for (const name of Object.keys(FEATURES) as Feature[]) {
    const otherwise = { 403: 'unknown', 404: false, 501: false } as const;
    const use = await api.get<boolean, false | 'unknown'>(`${path}/${name}`, FEATURES[name], { otherwise });
    if (use) features.push({ name, use });
  }
  return {
    ...listed,
    ...(await api.get(`${path}/secret`, secret)),
    ...(await api.get(`${path}/headers`, headers)),
    features,
  };
}

async function readApplication(api: SvixApi, listed: z.infer<typeof application>): Promise<SvixApplication> {
  const path = `app/${encodeURIComponent(listed.id)}`;
  const list = `${path}/endpoint`;
  return {
    ...listed,
    endpoints: await pMap(await api.list(list, endpoint), (each) => readEndpoint(api, list, each), {
      concurrency: ENDPOINTS_AT_ONCE,
    }),
    destinations: await api.list(`${path}/destination`, identified, NOT_OFFERED),
  };
}

/** Everything in the Svix environment that the token belongs to, apart from its messages. */
export async function readAccount(api: SvixApi, report: (status: string) => void): Promise<SvixAccount> {
  const listed = await api.list('app', application);
  const readOne = (each: z.infer<typeof application>, index: number): Promise<SvixApplication> => {
    report(`Read ${index.toLocaleString('en')} of ${count(listed.length, 'application')} from Svix`);
    return readApplication(api, each);
  };
  return {
    eventTypes: await api.list('event-type', eventType, { query: { with_content: true, include_archived: true } }),
    applications: await pMap(listed, readOne, { concurrency: APPLICATIONS_AT_ONCE }),
    operationalEndpoints: await api.list('operational-webhook/endpoint', identified, NOT_OFFERED),
  };
}
