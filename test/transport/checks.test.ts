import { createHmac, createPublicKey, verify } from 'node:crypto';
import { createSocket } from 'node:dgram';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { describe, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import vendorHmac from '../../examples/signers/vendor-hmac.ts';
import { ContinueFilter } from '../../src/transport/continue-filter.ts';
import {
  AddressRules,
  checkHeader,
  checkSecret,
  createSigning,
  endpointOf,
  generateSecret,
  ServiceFaultError,
  LOOPBACK_NETWORKS,
  MASK,
  parseNetwork,
  parseWebhookUrl,
  publicKeyOf,
} from '../../src/transport/index.ts';
import { Resolver } from '../../src/transport/resolver.ts';

const rules = new AddressRules([]);
const base64 = (text) => Buffer.from(text).toString('base64');

describe('address rules', () => {
  test.each(
    `0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 169.254.169.254 168.63.129.16 172.16.0.1 192.0.0.1 192.0.2.1 192.168.1.1
     198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::8.8.8.8 ::ffff:10.0.0.1 ::ffff:7f00:1
     ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fe80::1 fe80::1%eth0 fec0::1
     ff02::1 100::1 010.0.0.1 junk`.split(/\s+/),
  )('%s is blocked', (ip) => expect(rules.allows(ip)).toBe(false));

  test.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])('%s is allowed', (ip) =>
    expect(rules.allows(ip)).toBe(true),
  );

  test('no IPv6 spelling reaches an IPv4 address that is blocked', () => {
    const isConsistent = (ip) =>
      [`::ffff:${ip}`, `64:ff9b::${ip}`].every((v6) => rules.allows(v6) === rules.allows(ip));
    fc.assert(fc.property(fc.ipV4(), isConsistent), { seed: 1, numRuns: 300 });
  });

  test('an allowed range opens itself and nothing else', () => {
    const allowing = new AddressRules(['10.1.0.0/16', '::/0']);
    const ips = ['10.1.2.3', '::ffff:10.1.2.3', 'fd00::1', '10.2.0.1', '::ffff:10.2.0.1'];
    expect(ips.map((ip) => allowing.allows(ip))).toEqual([true, true, true, false, false]);
  });

  test('the same ranges have the same key however they are written', () => {
    expect(new AddressRules([' 10.1.2.3/8', '::1', '::1']).key).toBe(new AddressRules(['0::1/128', '10.0.0.0/8']).key);
    expect(parseNetwork('f', '::ffff:10.1.0.0/112')).toBe('10.1.0.0/16');
    expect(parseNetwork('f', '10.0.0.1')).toBe('10.0.0.1/32');
  });

  test.each(['', '10/8', '10.0.0.0/33', '::/129', '10.0.0.0/', 'example.com'])('the range "%s" is refused', (text) =>
    expect(() => parseNetwork('ranges', text)).toThrow(/^ranges: .*CIDR/),
  );
});

describe('URLs', () => {
  const endpoint = (text, headers = {}) => endpointOf({ ...parseWebhookUrl(text, rules), headers, rules });

  test.each([
    [' HTTPS://Example.com/Hook\n', 'https://example.com/Hook'],
    ['https://my_app.example.com', 'https://my_app.example.com/'],
    ['https://bücher.example/ü x#part', 'https://xn--bcher-kva.example/%C3%BC%20x'],
    ['https://example.com:443?to=a@b', 'https://example.com/?to=a@b'],
  ])('%j is saved as %s', (text, url) => expect(parseWebhookUrl(text, rules)).toEqual({ url, password: null }));

  test('a host with a Latin-1 letter is still accepted once the parser is optimised', () => {
    const saved = Array.from({ length: 20_000 }, () => parseWebhookUrl('https://bücher.example', rules).url);
    expect(new Set(saved)).toEqual(new Set(['https://xn--bcher-kva.example/']));
  });

  test('path and query are kept as written', () => {
    const path = `/a/../{b}/%7e?sp=%2Frun&sig=a%2Bb&q='x'&long=${'a'.repeat(2000)}`;
    expect(endpoint(`https://example.com${path}`).path).toBe(path);
  });

  test.each([
    ['example.com/hook', /no scheme/],
    ['example.com:8080/hook', /no scheme/],
    ['ftp://example.com', /scheme ftp:/],
    ['https://', /valid host/],
    ['https://example.com\\@10.0.0.1/', /valid host/],
    ['https://u:pa/ss@example.com', /percent-encode/],
    ['https://u:%00@example.com', /unprintable/],
    ['https://example.com/a\nb', /line break/],
    ['https://example.com/\ud800', /unprintable/],
    ['http://localhost:3000', /HOOKWRIGHT_ALLOW_NETWORKS.*serve --dev/],
    ['http://app.LOCALHOST./', /serve --dev/],
    ['http://2130706433', /serve --dev/],
    ['http://0x0a.1', /HOOKWRIGHT_ALLOW_NETWORKS$/],
    ['http://[::ffff:10.0.0.1]', /HOOKWRIGHT_ALLOW_NETWORKS/],
    ['http://[64:ff9b::10.0.0.1]', /HOOKWRIGHT_ALLOW_NETWORKS/],
  ])('%j is refused with its cause', (text, cause) => expect(() => parseWebhookUrl(text, rules)).toThrow(cause));

  test('a URL past the limit is refused', () => {
    expect(() => parseWebhookUrl(`https://example.com/${'a'.repeat(5000)}`, rules)).toThrow(/too long/);
  });

  test('localhost is accepted when loopback is allowed', () => {
    expect(parseWebhookUrl('http://localhost:1', new AddressRules(LOOPBACK_NETWORKS)).url).toBe('http://localhost:1/');
  });

  test.each([
    ['u%40x:p%40ss', 'u%40x:****', 'u@x:p@ss'],
    ['u:100%', 'u:****', 'u:100%'],
    ['TOKEN', '****', 'TOKEN:'],
    ['TOKEN:', '****', 'TOKEN:'],
  ])('the credential %s is shown as %s and sent as Basic auth', (given, shown, sent) => {
    const text = `https://${given}@example.com/`;
    const { url } = parseWebhookUrl(text, rules);
    expect(url).toBe(`https://${shown}@example.com/`);
    expect(parseWebhookUrl(url, rules)).toEqual({ url, password: MASK });
    expect(endpoint(text)).toMatchObject({
      headers: { authorization: `Basic ${base64(sent)}` },
      maskedHeaders: { authorization: MASK },
    });
  });

  test('a custom authorization replaces Basic auth', () => {
    expect(endpoint('https://u:p@example.com', { AUTHORIZATION: 'Bearer x' }).headers).toEqual({
      AUTHORIZATION: 'Bearer x',
    });
  });
});

describe('custom headers', () => {
  test('pasted spaces are trimmed', () => {
    expect(checkHeader('f', ' X-Key ', ' a b\n')).toEqual({ name: 'X-Key', value: 'a b' });
  });

  test.each([
    ['Host', 'a', /belongs to/],
    ['Content-Length', '1', /belongs to/],
    ['Webhook-Id', 'a', /belongs to/],
    ['X-Key:', 'a', /no colon/],
    ['__proto__', 'a', /header name/],
    ['X-Key', 'a\r\nb: c', /line break/],
    ['X-Key', 'a\0b', /ASCII/],
    ['X-Key', '日本', /ASCII/],
    ['X-Key', 'a'.repeat(9000), /too long/],
  ])('bad header %#, %s, is refused', (name, value, cause) =>
    expect(() => checkHeader('f', name, value)).toThrow(cause),
  );
});

describe('signing', () => {
  const body = Buffer.from('{"a": 1.0, "b": "😀"}');
  const timestamp = Math.floor(Date.now() / 1000);
  const message = { id: 'evt_1', timestamp, body, attemptId: 'att_1', deliveryId: 'dlv_1', eventType: 'a.b' };

  test('each live HMAC secret verifies with the standardwebhooks package, and no other does', () => {
    const secrets = [generateSecret('HMAC'), generateSecret('HMAC')];
    const headers = { 'webhook-id': 'evt_1', 'webhook-timestamp': `${timestamp}`, ...createSigning(secrets)(message) };
    for (const secret of secrets) expect(new Webhook(secret).verify(body, headers)).toEqual({ a: 1, b: '😀' });
    expect(() => new Webhook(generateSecret('HMAC')).verify(body, headers)).toThrow('No matching signature found');
    expect(publicKeyOf(secrets[0])).toBeNull();
  });

  test('an Ed25519 signature verifies with the public key', () => {
    const secret = generateSecret('ED25519');
    const [version, signature] = createSigning([secret])(message)['webhook-signature'].split(',');
    const x = Buffer.from(publicKeyOf(secret).slice('whpk_'.length), 'base64').toString('base64url');
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    expect(version).toBe('v1a');
    expect(verify(null, Buffer.from(`evt_1.${timestamp}.${body}`), key, Buffer.from(signature, 'base64'))).toBe(true);
  });

  test('an Ed25519 seed may be followed by its own public key only', () => {
    const secret = generateSecret('ED25519');
    const joined = (other) =>
      `whsk_${base64(Buffer.concat([secret, publicKeyOf(other)].map((key) => Buffer.from(key.slice(5), 'base64'))))}`;
    expect(publicKeyOf(checkSecret('f', joined(secret)))).toBe(publicKeyOf(secret));
    expect(() => checkSecret('f', joined(generateSecret('ED25519')))).toThrow(/not an Ed25519 key/);
  });

  test('a pasted secret is trimmed, and not padded', () => {
    const secret = generateSecret('HMAC');
    expect(checkSecret('f', ` ${secret.replace('=', '')}\n`)).toBe(secret.replace('=', ''));
  });

  test.each([
    '7 bytes',
    'two\nlines of text',
    'x'.repeat(1025),
    'whsec_!!!',
    'whsec_c2hvcnQ=',
    'whsk_c2hvcnQ=',
    'whpk_c2hvcnQ=',
  ])('the secret %s is refused', (text) => expect(() => checkSecret('secret', text)).toThrow(/^secret: /));

  test('the example signer keeps a signature made with an imported text secret', () => {
    const text = 'an old secret, in plain text';
    const secrets = [generateSecret('HMAC'), checkSecret('f', `whsec_${base64(text)}`)];
    expect(createSigning(secrets, vendorHmac)(message)).toEqual({
      ...createSigning(secrets)(message),
      'X-Acme-Signature': createHmac('sha256', text).update(`${timestamp}.${body}`).digest('hex'),
      'X-Acme-Timestamp': `${timestamp}`,
      'X-Acme-Delivery': 'dlv_1',
    });
  });

  test.each([
    ['throws', () => JSON.parse('{')],
    ['is async', () => Promise.reject(new Error('late'))],
    ['returns nothing', () => undefined],
    ['returns a number', () => ({ a: 1 })],
    ['returns a line break', () => ({ a: 'b\nc' })],
    ['takes a standard header', () => ({ 'webhook-id': 'a' })],
  ])('a signer that %s is our fault', (_, sign) => {
    expect(() => createSigning([generateSecret('HMAC')], { name: 'bad', sign })(message)).toThrow(ServiceFaultError);
  });
});

test('100 Continue is rewritten wherever the bytes are split, and the body never is', () => {
  const response = (status) =>
    `HTTP/1.1 ${status} Continue\r\n\r\nHTTP/1.1 103 Hints\r\nlink: 100\r\n\r\nHTTP/1.1 ${status} \r\n\r\n` +
    'HTTP/1.1 200 OK\r\n\r\nHTTP/1.1 100 Continue';
  for (let at = 0; at < response(100).length; at++) {
    const bytes = Buffer.from(response(100));
    const filter = new ContinueFilter();
    filter.expectResponse();
    filter.rewrite(bytes.subarray(0, at));
    filter.rewrite(bytes.subarray(at));
    expect(bytes.toString()).toBe(response(102));
  }
});

describe('name resolution', () => {
  const never = () => new Promise<string[]>(() => {});
  const failing = (code) => () => Promise.reject(Object.assign(new Error(code), { code }));
  const resolverWith = (resolve4, resolve6 = resolve4) =>
    new Resolver({
      readHostsFile: () => '# 10.0.0.9 listed.test\n10.0.0.1 other Listed.test # note\n',
      nameServers: { resolve4, resolve6, cancel() {} },
      lookUpInSystem: async () => ['10.0.0.2'],
    });

  test('the hosts file comes before the name servers', async () => {
    expect(await resolverWith(never).resolve('listed.test')).toEqual(['10.0.0.1']);
  });

  test('a name that the name servers do not know is left to the search domains', async () => {
    expect(await resolverWith(failing('ENOTFOUND')).resolve('app.namespace')).toEqual(['10.0.0.2']);
    expect(await resolverWith(failing('ESERVFAIL')).resolve('app')).toEqual(['10.0.0.2']);
  });

  test('a name whose servers time out never takes a lookup thread, and is asked for again', async () => {
    const resolve4 = jest.fn(failing('ETIMEOUT'));
    const resolver = resolverWith(resolve4, failing('ETIMEOUT'));
    await expect(resolver.resolve('slow.test')).rejects.toThrow('ETIMEOUT');
    await expect(resolver.resolve('slow.test')).rejects.toThrow('ETIMEOUT');
    expect(resolve4).toHaveBeenCalledTimes(2);
  });

  test('stalled names and a stalled family delay no answer', async () => {
    const resolver = resolverWith(async (host) => (host === 'fine.test' ? ['8.8.8.8'] : never()), never);
    for (let i = 0; i < 10; i++) void resolver.resolve(`stalled${i}.test`);
    expect(await resolver.resolve('fine.test')).toEqual(['8.8.8.8']);
  });

  test('a real name server that ignores some names is still heard on others', async () => {
    const server = createSocket('udp4').on('message', (query, from) => {
      if (query.includes('stalled')) return;
      const questionEnd = query.indexOf(0, 12) + 5;
      const isA = query.readUInt16BE(questionEnd - 4) === 1;
      const header = Buffer.from(`81800001000${Number(isA)}00000000`, 'hex');
      const record = Buffer.from(isA ? 'c00c000100010000003c00047f000001' : '', 'hex');
      server.send([query.subarray(0, 2), header, query.subarray(12, questionEnd), record], from.port, from.address);
    });
    await once(server.bind(0, '127.0.0.1').unref(), 'listening');
    const nameServers = new dns.Resolver();
    nameServers.setServers([`127.0.0.1:${server.address().port}`]);
    const resolver = new Resolver({ readHostsFile: () => '', nameServers, lookUpInSystem: never });
    const stalled = Promise.allSettled(Array.from({ length: 10 }, (_, i) => resolver.resolve(`stalled${i}.test`)));
    expect(await resolver.resolve('my_app.test')).toEqual(['127.0.0.1']);
    resolver.close();
    expect((await stalled).map(({ reason }) => reason.code)).toEqual(Array(10).fill('ECANCELLED'));
    server.close();
  });

  test('callers share one lookup, which gives each family an early turn', async () => {
    const resolve4 = jest.fn(async () => ['8.8.8.8', '8.8.4.4']);
    const resolver = resolverWith(resolve4, async () => ['2606:4700::1']);
    const [addresses] = await Promise.all([resolver.resolve('a.test'), resolver.resolve('a.test')]);
    expect(addresses).toEqual(['8.8.8.8', '2606:4700::1', '8.8.4.4']);
    expect(resolve4).toHaveBeenCalledTimes(1);
  });
});
