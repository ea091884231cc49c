import { describe, expect, test } from '@jest/globals';
import { CloudEvent, HTTP } from 'cloudevents';
import { useService } from '../../support/service.ts';
import { send, type Options } from './support.ts';

const service = useService({ limits: { payloadBytes: 50_000, batchEvents: 5 } });

const PAYLOAD = '{ "z": 9007199254740993,\r\n\t"a": 1.10, "é": "\\u00e9😀" }\n';
const TRACEPARENT = '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01';

const post = (query: string, options: Options) => send(service.api, `POST /v1/events?${query}`, options);
const postLines = (query: string, options: Options) => send(service.api, `POST /v1/events/batch?${query}`, options);

async function stored(id: string) {
  const fields = 'tenantId type payload idempotencyKey orderingKey messageId channels';
  const [row] = await service.deps.db.query<object>('select traceparent from event where id = $1', [id]);
  return { ...row, ...(await service.api.call(`query ($id: ID!) { event(id: $id) { ${fields} } }`, { id })) };
}

describe('POST /v1/events', () => {
  test.each(['application/json', 'application/x-www-form-urlencoded'])(
    'a body labelled %s reaches the receiver byte for byte',
    async (label) => {
      const hook = await service.hook();
      const answer = await post(`type=a.b&tenantId=${hook.tenantId}`, {
        body: PAYLOAD,
        headers: { 'content-type': label },
      });
      const [request] = await hook.received(1);
      expect(answer.status).toBe(202);
      expect(answer.json).toEqual({ id: request!.headers['webhook-id'], deliveryCount: 1, duplicate: false });
      expect(request!.body).toContain(PAYLOAD);
    },
  );

  test('the other fields come from the query and the headers', async () => {
    const { json } = await post('type=a&tenantId=caf%C3%A9&orderingKey=o&messageId=m1&channels=x,y&channels=z', {
      body: Buffer.from('1'),
      headers: { 'Idempotency-Key': 'k', traceparent: TRACEPARENT },
    });
    expect(await stored(json.id)).toEqual({
      tenantId: 'café',
      type: 'a',
      payload: '1',
      idempotencyKey: 'k',
      orderingKey: 'o',
      messageId: 'm1',
      channels: ['x', 'y', 'z'],
      traceparent: TRACEPARENT,
    });
  });

  test('an idempotency key is the same one as in GraphQL', async () => {
    const id = await service.api.publish('once', { type: 'a', idempotencyKey: 'k' });
    const headers = { 'idempotency-key': 'k' };
    expect((await post('type=a&tenantId=once', { body: '{}', headers })).json).toMatchObject({ id, duplicate: true });
    expect(await post('type=a&tenantId=once', { body: '[]', headers })).toMatchObject({
      status: 409,
      code: 'CONFLICT',
    });
  });

  test.each<[string, string, Options, number, RegExp]>([
    ['no type', '', { body: '{}' }, 400, /^type: is missing/],
    ['a misspelt parameter', 'type=a&tenant=x', { body: '{}' }, 400, /^tenant: .* Use .*tenantId/],
    ['two types', 'type=a&type=b', { body: '{}' }, 400, /^type: is given more than once/],
    ['a NUL', 'type=a&orderingKey=%00', { body: '{}' }, 400, /^orderingKey: holds a NUL/],
    ['no body', 'type=a', {}, 400, /^payload: is not JSON/],
    ['Latin-1', 'type=a', { body: Buffer.from('"é"', 'latin1') }, 400, /not UTF-8/],
    ['a key that is not ASCII', 'type=a', { body: '1', headers: { 'idempotency-key': 'é' } }, 400, /idempotencyKey=/],
    ['too large a payload', 'type=a', { body: `"${'x'.repeat(50_000)}"` }, 413, /^payload: has 50002 bytes/],
  ])('a request with %s is told the cause', async (_, query, options, status, cause) => {
    expect(await post(query, options)).toMatchObject({ status, message: expect.stringMatching(cause) });
  });
});

describe('CloudEvents', () => {
  const emit = (mode: 'binary' | 'structured', event: CloudEvent<unknown>) => post('', HTTP[mode](event) as Options);

  test.each([['binary', 'structured'] as const, ['structured', 'binary'] as const])(
    'one in %s mode is published, and is a duplicate in %s mode',
    async (first, second) => {
      const hook = await service.hook();
      const { tenantId } = hook;
      const event = new CloudEvent({
        type: 'a.b',
        source: '/shop',
        id: '7',
        data: { n: 'é' },
        tenantid: tenantId,
        partitionkey: 'p',
        traceparent: TRACEPARENT,
      });
      const { json } = await emit(first, event);
      expect(await stored(json.id)).toMatchObject({
        tenantId,
        type: 'a.b',
        payload: '{"n":"é"}',
        idempotencyKey: '/shop 7',
        orderingKey: 'p',
        traceparent: TRACEPARENT,
      });
      expect((await hook.received(1))[0]!.body).toContain('{"n":"é"}');
      expect((await emit(second, event)).json).toEqual({ ...json, duplicate: true });
      expect((await emit(second, event.cloneWith({ source: '/other' }))).json.duplicate).toBe(false);
    },
  );

  test.each([
    ['bytes', { data: Buffer.from('[1.0]') }, '[1.0]'],
    ['no data', {}, 'null'],
    ['a long source', { source: `/${'x'.repeat(300)}`, data: { a: 1 } }, '{"a":1}'],
  ])('one with %s is the same event in both modes', async (id, attributes, payload) => {
    const event = new CloudEvent<unknown>({ type: 'a', source: '/s', id, ...attributes });
    const { json } = await emit('structured', event);
    expect(await stored(json.id)).toMatchObject({ payload });
    expect((await emit('binary', event)).json).toEqual({ ...json, duplicate: true });
  });

  const headers = { 'content-type': 'application/cloudevents+json; charset=utf-8' };

  test('data is kept as written, and the query names the tenant', async () => {
    const body = `{"data": ${PAYLOAD}, "specversion":"1.0", "id":"1", "source":"/s", "type":"a"}`;
    const { json } = await post('tenantId=acme', { body, headers });
    expect(await stored(json.id)).toMatchObject({ tenantId: 'acme', payload: PAYLOAD.trim() });
  });

  test.each<[Options, RegExp]>([
    [{ headers, body: { specversion: '1.0', type: 'a', id: '1' } }, /^source: is missing/],
    [{ headers, body: { specversion: '0.3' } }, /^specversion: is not "1.0"/],
    [{ headers, body: 'null' }, /not a JSON object/],
    [{ headers: { 'content-type': 'application/cloudevents-batch+json' }, body: [] }, /one CloudEvent at a time/],
    [{ headers: { 'ce-specversion': '1.0', 'ce-source': '/s', 'ce-type': 'a' }, body: '1' }, /^id: is missing/],
  ])('%j is refused', async (options, cause) => {
    expect(await post('type=a', options)).toMatchObject({ status: 400, message: expect.stringMatching(cause) });
  });
});

describe('POST /v1/events/batch', () => {
  const storedAll = ({ json }: { json: { events: { id: string }[] } }) =>
    Promise.all(json.events.map(({ id }) => stored(id)));

  test('lines are published in order, and the query fills in what they leave out', async () => {
    const body =
      '\ufeff{"type":"a","payload":{"n": 1.0},"tenantId":null}\r\n\r\n{"type":"b","payload":"[2]","tenantId":7}';
    const answer = await postLines('tenantId=acme', { body });
    expect(answer.status).toBe(202);
    expect(await storedAll(answer)).toMatchObject([
      { type: 'a', tenantId: 'acme', payload: '{"n": 1.0}' },
      { type: 'b', tenantId: '7', payload: '[2]' },
    ]);
  });

  test('with a type each line is a payload, and an idempotency key makes the batch safe to repeat', async () => {
    const options = { body: '1\n1\n', headers: { 'idempotency-key': 'run' } };
    const first = await postLines('type=a', options);
    expect(await storedAll(first)).toMatchObject([{ idempotencyKey: 'run:1' }, { idempotencyKey: 'run:2' }]);
    expect((await postLines('type=a', options)).json.events).toEqual(
      first.json.events.map((event: object) => ({ ...event, duplicate: true })),
    );
  });

  const GOOD = '{"type":"a","payload":1}\n';

  test.each([
    ['{"type":', 400, /^Line 3: is not JSON/],
    ['{"type":"a b","payload":1}', 400, /^Line 3: type: /],
    ['{"type":"a","payload":1,"orderingKey":"\\u0000"}', 400, /^Line 3: orderingKey: holds a NUL/],
    [GOOD.repeat(5), 413, /^Line 7: is past the limit of 5 events/],
  ])('nothing is published of a batch with %j', async (bad, status, cause) => {
    const answer = await postLines('tenantId=none', { body: `${GOOD}\n${bad}` });
    expect(answer).toMatchObject({ status, message: expect.stringMatching(cause) });
    expect((await service.api.call('{ events(filter: { tenantId: "none" }) { nodes { id } } }')).nodes).toEqual([]);
  });
});
