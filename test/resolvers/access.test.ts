/* eslint-disable @typescript-eslint/no-explicit-any -- answers have the shape of whatever was asked */
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import type { FastifyInstance } from 'fastify';
import { getNamedType, isInputObjectType, type GraphQLObjectType } from 'graphql';
import { ownSource } from '../../src/features/outbox/sources.ts';
import { updateStats } from '../../src/features/stats/upkeep.ts';
import { dispatchNotices } from '../../src/jobs/notices.ts';
import { Sender } from '../../src/queue/sending/sender.ts';
import { createLink } from '../features/portal/support.ts';
import { recover } from '../features/recovery/support.ts';
import { Api } from '../support/api.ts';
import { startTestService, type TestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { documentOf, OPERATIONS, selectionOf } from './documents.ts';
import { argsOf, FIELD_RULES, ROUTE_RULES, RULES, TYPES, type Need } from './rules.ts';
import { addStrictType, CONFIG, dump, makeWorld, mutate, type World } from './world.ts';

// A test here makes up to some hundred requests.
jest.setTimeout(120_000);

const OPERATOR = '_operator';
const PUBLISH: Need[] = ['key', 'publish'];
const READ: Need[] = ['key', 'read'];
const WRITE: Need[] = [...READ, 'write'];

interface Kind {
  has: Need[];
  scopes?: string[];
  isConfined?: boolean;
}

/** A kind without scopes is a portal link. */
const KINDS: Record<string, Kind> = {
  'a key that publishes': { has: PUBLISH, scopes: ['EVENTS_PUBLISH'] },
  'a key that reads': { has: READ, scopes: ['WEBHOOKS_READ'] },
  'a key that writes': { has: WRITE, scopes: ['WEBHOOKS_WRITE'] },
  "a tenant's key that publishes": { has: PUBLISH, scopes: ['EVENTS_PUBLISH'], isConfined: true },
  "a tenant's key that reads": { has: READ, scopes: ['WEBHOOKS_READ'], isConfined: true },
  "a tenant's key that writes": { has: WRITE, scopes: ['WEBHOOKS_WRITE'], isConfined: true },
  'a read-only portal link': { has: READ, isConfined: true },
  'a portal link': { has: WRITE, isConfined: true },
  'an admin key': { has: [...WRITE, 'publish', 'admin'], scopes: ['ADMIN'] },
};
const NAMES = Object.keys(KINDS);
const LESSER = NAMES.filter((name) => !KINDS[name]!.has.includes('admin'));
const STRANGERS = ['no key', 'an unknown key', 'a revoked key', 'an expired link', 'a link of a revoked key'];

type Caller = Kind & { api: Api; world: World };

let service: TestService;
let victim: World;
let operator: World;
let missing: World;
const callers: Record<string, Caller> = {};
const strangers: Record<string, Api> = {};
const routes = new Set<string>();

function noteRoutes(message: unknown) {
  (message as { fastify: FastifyInstance }).fastify.addHook('onRoute', ({ method, url }) => {
    for (const one of [method].flat()) routes.add(`${one} ${url}`);
  });
}

async function linkOf(maker: Api, tenantId: string, options = {}) {
  return new Api(service.url, (await createLink(maker, tenantId, options)).token);
}

async function makeCaller(name: string, index: number) {
  const { scopes, isConfined, has } = KINDS[name]!;
  const world = await makeWorld(service, `tenant-${index}`);
  const api = scopes
    ? await service.api.withKey({ scopes, tenantId: isConfined ? world.tenantId : undefined })
    : await linkOf(service.api, world.tenantId, { readOnly: !has.includes('write') });
  callers[name] = { ...KINDS[name]!, api, world };
}

// Once the sender has stopped nothing runs in the background, so any change to the database is a request's doing.
beforeAll(async () => {
  subscribe('fastify.initialization', noteRoutes);
  service = await startTestService(CONFIG, { role: 'api' });
  unsubscribe('fastify.initialization', noteRoutes);
  const { api, deps, url } = service;
  await addStrictType(api);
  const sender = Sender.start(deps);
  try {
    [victim, operator] = await Promise.all([makeWorld(service, 'victim'), makeWorld(service, OPERATOR)]);
    await Promise.all(NAMES.map(makeCaller));
  } finally {
    await sender.stop();
  }
  await until(async () => !(await ownSource(deps).relay()));
  await dispatchNotices(deps, { smtpUrl: 'set' }).runOnce();
  await updateStats(deps, 2000);
  missing = JSON.parse(JSON.stringify(victim).replace(/(?<=_\w{12})\w+|victim/g, 'nothing'));

  const revoked = await api.withKey({ scopes: ['ADMIN'] });
  const links = [await linkOf(api, 'victim', { expiresIn: '1m' }), await linkOf(revoked, 'victim')];
  await mutate(api, 'revokeApiKey', { id: revoked.keyId });
  await service.advance('2m');
  [new Api(url, ''), new Api(url, 'hwk_unknown'), revoked, ...links].forEach(
    (one, i) => (strangers[STRANGERS[i]!] = one),
  );
});

afterAll(() => service?.stop());

const isSubscription = (name: string) => OPERATIONS[name]!.kind === 'subscription';
const mayRead = (has: Need[]) => (field: string) => has.includes(FIELD_RULES[field] ?? 'key');
const mayCall = ({ has, scopes }: Kind, name: string) =>
  has.includes(RULES[name]![0]) && (name !== 'createPortalLink' || scopes !== undefined);
const allowedTo = (kind: Kind) => Object.keys(RULES).filter((name) => mayCall(kind, name));
const hiddenFrom = ({ isConfined }: Kind) => (isConfined ? [victim, operator] : [operator]);

/** The answer, with the codes of its errors. A subscription that is accepted has none. */
async function ask(api: Api, name: string, args: object, wanted: (field: string) => boolean) {
  const document = documentOf(name, args, wanted);
  if (isSubscription(name)) {
    const subscription = await api.subscribe(document, args as Record<string, unknown>);
    const { error } = subscription;
    await subscription.close();
    return { codes: error ? [String(error.code)] : [] };
  }
  const answer = await api.request(document, args);
  return { ...answer, codes: [...new Set(answer.errors?.map(({ extensions }) => extensions.code as string))] };
}

function expectNothingOf(worlds: World[], answer: unknown, context: string) {
  const text = JSON.stringify(answer);
  const shown = worlds.flatMap((world) => Object.values(world).flat()).filter((id) => text.includes(`${id}"`));
  expect({ context, shown }).toEqual({ context, shown: [] });
}

async function expectNoChange(act: () => Promise<void>) {
  const before = await dump(service.deps);
  await act();
  expect(await dump(service.deps)).toEqual(before);
}

function typesOpenTo(kind: Kind) {
  const seen = new Set<GraphQLObjectType>();
  for (const name of allowedTo(kind)) {
    selectionOf(getNamedType(OPERATIONS[name]!.field.type), mayRead(kind.has), seen);
  }
  return [...seen];
}

function fetchAs({ token }: Api, method: string, path: string) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const search = method === 'GET' && path === '/graphql' ? `?query=${encodeURIComponent('{ me { id } }')}` : '';
  return fetch(service.url + path + search, {
    method,
    headers,
    body: method === 'POST' ? '{"query":"{ me { id } }"}' : null,
  });
}

describe('the rules', () => {
  test('name every operation and route', () => {
    expect(Object.keys(RULES).sort()).toEqual(Object.keys(OPERATIONS).sort());
    expect(new Set([...routes].map((route) => route.replace('HEAD', 'GET')))).toEqual(
      new Set(Object.keys(ROUTE_RULES)),
    );
  });

  test.each([[PUBLISH], [READ], [WRITE]])('name every type that %j leads to', (has) => {
    const stated = has.flatMap((need) => TYPES[need as keyof typeof TYPES].split(/\s+/));
    expect(new Set(typesOpenTo({ has, scopes: [] }).map(({ name }) => name))).toEqual(new Set(stated));
  });
});

describe('what is refused', () => {
  test.each(STRANGERS)('%s can use no operation', (stranger) =>
    expectNoChange(async () => {
      for (const name of Object.keys(RULES)) {
        const { codes } = await ask(strangers[stranger]!, name, argsOf(name, victim), () => false);
        // 4403 is how graphql-ws closes a socket that it refuses.
        expect([name, ...codes]).toEqual([name, isSubscription(name) ? '4403' : 'UNAUTHENTICATED']);
      }
    }),
  );

  test.each(LESSER)('%s can use no operation beyond its scope', (kind) =>
    expectNoChange(async () => {
      const { api, world } = callers[kind]!;
      for (const name of Object.keys(RULES).filter((name) => !mayCall(KINDS[kind]!, name))) {
        const answer: any = await ask(api, name, argsOf(name, world), () => false);
        expect([name, answer.codes, answer.data?.[name] ?? null]).toEqual([name, ['FORBIDDEN'], null]);
      }
    }),
  );

  test.each([...STRANGERS, ...NAMES])('%s gets from each route what its rule says', async (name) => {
    const { has = [], isConfined = false, api = strangers[name]! } = callers[name] ?? {};
    // `fetch` cannot send a TRACE.
    for (const route of [...routes].filter((one) => one !== 'TRACE /v1/*')) {
      const [method, path] = route.split(' ') as [string, string];
      const need = ROUTE_RULES[route.replace('HEAD', 'GET')]!;
      const response = await fetchAs(api, method, path.replace(/:\w+|\*/, 'any'));
      const text = await response.text();
      if (need === 'nothing') {
        expect([401, 403, 500].map((status) => [route, status])).not.toContainEqual([route, response.status]);
        expect(text).not.toMatch(/(whk|evt|dlv)_\w{9}/);
        continue;
      }
      if (need === 'poll token' || (need === 'its operation' && has.length === 0)) {
        expect([route, response.status]).toEqual([route, 401]);
        continue;
      }
      if (need === 'its operation') {
        expect([200, 400, 403, 404].map((status) => [route, status])).toContainEqual([route, response.status]);
        if (!has.includes('admin')) expectNothingOf(hiddenFrom(KINDS[name]!), JSON.parse(text || 'null'), route);
        continue;
      }
      const isAllowed = need === 'read of all tenants' ? has.includes('read') && !isConfined : has.includes(need);
      expect([route, response.status]).toEqual([route, isAllowed ? 200 : has.length > 0 ? 403 : 401]);
      if (!isAllowed || !path.startsWith('/export')) continue;
      expect(text).toContain(callers[name]!.world.eventId);
      if (!has.includes('admin')) expectNothingOf(hiddenFrom(KINDS[name]!), JSON.parse(text), route);
    }
  });

  test("not even an admin can confine a key or a link to the operator's tenant", () =>
    expectNoChange(async () => {
      const refusal = { code: 'BAD_USER_INPUT' };
      await expect(service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: OPERATOR })).rejects.toMatchObject(
        refusal,
      );
      await expect(createLink(service.api, OPERATOR)).rejects.toMatchObject(refusal);
    }));
});

describe("another tenant's objects, and the operator's", () => {
  /** The operation's arguments, once for each place in which they can name something of `other`. */
  function namings(name: string, own: World, other: World): object[] {
    const base: any = argsOf(name, own);
    const swapped = (Object.keys(own) as (keyof World)[])
      .filter((key) => key !== 'url')
      .map((key) => argsOf(name, { ...own, [key]: other[key] }))
      .filter((args) => JSON.stringify(args) !== JSON.stringify(base));
    const filter = OPERATIONS[name]!.field.args.find((arg) => arg.name === 'filter')?.type;
    const filtered = Object.values(isInputObjectType(filter) ? filter.getFields() : {})
      .filter((field) => String(field.type) === 'ID' || field.name in other)
      .map((field) => {
        expect(other).toHaveProperty(field.name);
        return { filter: { ...base.filter, [field.name]: other[field.name as keyof World] } };
      });
    return [...swapped, ...filtered];
  }

  /** A feed's cursor is sealed afresh each time, and the steps of `stats` follow the clock. */
  const steady = (has: Need[]) => (field: string) => !/endCursor|Stats\.series/.test(field) && mayRead(has)(field);

  test.each(LESSER)('answer %s exactly as missing ones do, and do not change', (kind) =>
    expectNoChange(async () => {
      const { api, world, has, isConfined } = callers[kind]!;
      for (const name of allowedTo(KINDS[kind]!).filter((name) => !isSubscription(name))) {
        for (const [index, args] of namings(name, world, missing).entries()) {
          const makesTenant = OPERATIONS[name]!.kind === 'mutation' && JSON.stringify(args).includes('"tenantId"');
          // A key with no tenant may make a new one, so it is only for the operator's that it is refused.
          const expected = makesTenant && !isConfined ? null : await ask(api, name, args, steady(has));
          for (const other of hiddenFrom(KINDS[kind]!)) {
            const answer = await ask(api, name, namings(name, world, other)[index]!, steady(has));
            if (expected) expect({ name, args, answer }).toEqual({ name, args, answer: expected });
            if (makesTenant) expect(answer.codes).toEqual(['FORBIDDEN']);
            else expect([[], ['NOT_FOUND']]).toContainEqual(answer.codes);
          }
        }
      }
    }),
  );

  test.each(LESSER.filter((kind) => KINDS[kind]!.has.includes('read')))('are not exported to %s', async (kind) => {
    for (const log of ['events', 'deliveries', 'attempts']) {
      for (const { tenantId } of hiddenFrom(KINDS[kind]!)) {
        const response = await fetchAs(callers[kind]!.api, 'GET', `/export/${log}?tenantId=${tenantId}`);
        expect(await response.json()).toEqual([]);
      }
    }
  });

  test('are left out of stats', async () => {
    const statsOf = (kind: string) => callers[kind]!.api.call('{ stats { attempts failed oldestDueAt } }');
    await service.api.publish(OPERATOR);
    const worlds = NAMES.length + 2;
    expect(await statsOf('an admin key')).toEqual({
      attempts: 2 * worlds,
      failed: worlds,
      oldestDueAt: expect.any(String),
    });
    expect(await statsOf('a key that reads')).toEqual({
      attempts: 2 * (worlds - 1),
      failed: worlds - 1,
      oldestDueAt: null,
    });
    expect(await statsOf('a portal link')).toEqual({ attempts: 2, failed: 1, oldestDueAt: null });
  });

  test('reach no subscriber', async () => {
    const readers = LESSER.map((kind) => callers[kind]!).filter(({ has }) => has.includes('read'));
    const watching = await Promise.all(
      readers.flatMap((caller) =>
        Object.keys(RULES)
          .filter(isSubscription)
          .map(async (name) => {
            const subscription = await caller.api.subscribe(documentOf(name, {}, mayRead(caller.has)));
            return { name, caller, subscription };
          }),
      ),
    );
    // Updates keep their order, so each subscriber has been offered the hidden ones by the time that it gets its own.
    for (const { tenantId } of [victim, operator, ...readers.map(({ world }) => world)]) {
      const { id } = await service.hook(200, { tenantId, subscribedEvents: ['watched'] });
      await service.api.publish(tenantId, { type: 'watched' });
      await recover(service.api, id);
    }
    try {
      for (const { name, caller, subscription } of watching) {
        const tenantIds = () => subscription.updates.map(({ tenantId }) => tenantId);
        await until(() => tenantIds().includes(caller.world.tenantId));
        expect([name, subscription.error]).toEqual([name, undefined]);
        if (caller.isConfined) expect(new Set(tenantIds())).toEqual(new Set([caller.world.tenantId]));
        else expect(tenantIds()).not.toContain(OPERATOR);
      }
    } finally {
      await Promise.all(watching.map(({ subscription }) => subscription.close()));
    }
  });
});

describe('what is allowed', () => {
  test.each(LESSER)('%s can read no nested field beyond its scope', async (kind) => {
    const { api, world, has } = callers[kind]!;
    const name = has.includes('read') ? 'webhook' : 'publish';
    const reachable = typesOpenTo(KINDS[kind]!).map((type) => type.name);
    const closed = Object.keys(FIELD_RULES).filter(
      (one) => !mayRead(has)(one) && reachable.includes(one.split('.')[0]!),
    );
    expect(closed).not.toEqual([]);
    for (const field of closed) {
      const answer: any = await ask(api, name, argsOf(name, world), (one) => one === field || mayRead(has)(one));
      expect([answer.codes, answer.errors[0].path.at(-1)]).toEqual([['FORBIDDEN'], field.split('.')[1]]);
    }
  });

  test.each(NAMES)('%s can use every operation and field of its scope, and sees nothing hidden', async (kind) => {
    const { api, world, has } = callers[kind]!;
    const isAdmin = has.includes('admin');
    const isLink = KINDS[kind]!.scopes === undefined;
    let answers = '';
    for (const name of allowedTo(KINDS[kind]!)) {
      const answer: any = await ask(api, name, argsOf(name, world), mayRead(has));
      expect([name, answer.errors, answer.codes]).toEqual([name, undefined, []]);
      expect([name, answer.data?.[name] === null]).toEqual([name, name === 'portalAccess' && !isLink]);
      if (!isAdmin) expectNothingOf(hiddenFrom(KINDS[kind]!), answer, name);
      answers += JSON.stringify(answer);
    }
    expect(answers.includes('contact@example.com')).toBe(isAdmin);
    // A type that no answer held would have had its fields asked for in vain.
    const unseen = typesOpenTo(KINDS[kind]!).filter(({ name }) => !answers.includes(`"__typename":"${name}"`));
    if (!isAdmin) expect(unseen.map(({ name }) => name)).toEqual(isLink ? [] : ['PortalAccess']);
  });
});
