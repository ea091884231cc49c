import { validateHeaderName, validateHeaderValue } from 'node:http';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ContinueFilter } from '../../src/transport/continue-filter.ts';
import {
  AddressRules,
  checkHeader,
  checkSecret,
  endpointOf,
  parseNetwork,
  parseWebhookUrl,
} from '../../src/transport/index.ts';
import { standardKeyOf } from '../../src/transport/secrets.ts';
import { Resolver } from '../../src/transport/resolver.ts';
import { holds, padding, textOf, unlessRefused } from '../support/properties.ts';

const rules = new AddressRules([]);

test('a URL is refused, or saved with the host that it names and a path that a request line can carry', () => {
  const rests = textOf('a.test', ':', '80', '@', '/', '?', '#', '\\', '%', ' ', 'é', '[', '\ud800');
  holds(
    fc.property(fc.constantFrom('https://', 'HTTP://a.test', 'https://a.test/'), rests, (start, rest) => {
      const saved = unlessRefused('url', () => parseWebhookUrl(start + rest, rules));
      fc.pre(saved !== undefined);
      const { origin, path } = endpointOf({ ...saved, headers: {}, rules });
      expect(origin).toBe(new URL((start + rest).trim()).origin);
      expect(path).toMatch(/^\/[!-~]*$/);
    }),
  );
});

test("a URL's password is masked, and sent as it was meant", () => {
  holds(
    fc.property(fc.string({ minLength: 1 }), (password) => {
      const saved = parseWebhookUrl(`https://me:${encodeURIComponent(password)}@a.test/in`, rules);
      expect(saved.url).toBe('https://me:****@a.test/in');
      expect(endpointOf({ ...saved, headers: {}, rules }).headers.authorization).toBe(
        `Basic ${btoa(`me:${password}`)}`,
      );
    }),
  );
});

test('a network has one spelling, and allows the address that it was written with', () => {
  holds(
    fc.property(fc.oneof(fc.ipV4(), fc.ipV6()), fc.nat(130), padding, (ip, bits, _) => {
      const network = unlessRefused('range', () => parseNetwork('range', `${_}${ip}/${bits}${_}`));
      if (network === undefined) return expect(ip.includes(':') || bits > 32).toBe(true);
      expect(parseNetwork('range', network)).toBe(network);
      expect(new AddressRules([network]).allows(ip)).toBe(true);
    }),
  );
});

test('a header that passes is one that HTTP can carry', () => {
  const text = textOf('a', 'B', '-', '1', 'x', ' ', ':', '\n', '\0', 'é');
  holds(
    fc.property(text, text, (name, value) => {
      const header = unlessRefused('headers', () => checkHeader('headers', name, value));
      fc.pre(header !== undefined);
      validateHeaderName(header.name);
      validateHeaderValue(header.name, header.value);
    }),
  );
});

test('a secret reads the same with or without its padding', () => {
  holds(
    fc.property(fc.uint8Array({ minLength: 16, maxLength: 256 }), padding, (bytes, _) => {
      const secret = `whsec_${Buffer.from(bytes).toString('base64')}`;
      expect(standardKeyOf(checkSecret('secret', _ + secret.replaceAll('=', '') + _))).toEqual(Buffer.from(bytes));
    }),
  );
});

test('only an interim status of 100 is rewritten, however the bytes are cut', () => {
  const interims = fc.array(fc.constantFrom(100, 102, 103, 110), { maxLength: 3 });
  const response = (statuses) =>
    `${statuses.map((status) => `HTTP/1.1 ${status} X\r\nlink: 000100\r\n\r\n`).join('')}HTTP/1.1 100 X`;
  holds(
    fc.property(interims, fc.integer({ min: 200, max: 599 }), fc.integer({ min: 1, max: 40 }), (early, last, size) => {
      const bytes = Buffer.from(response([...early, last]));
      const filter = new ContinueFilter();
      filter.expectResponse();
      for (let at = 0; at < bytes.length; at += size) filter.rewrite(bytes.subarray(at, at + size));
      expect(bytes.toString()).toBe(response([...early.map((status) => (status === 100 ? 102 : status)), last]));
    }),
  );
});

test('the hosts file gives a name the addresses of its lines, and none from comments', async () => {
  const lines = fc.array(fc.tuple(fc.ipV4(), fc.constantFrom(' a.test', '\tb A.TEST # c', ' b # a.test', ' aa.test')));
  const unlisted = async () => [];
  const property = fc.asyncProperty(lines, fc.constantFrom('\n', '\r\n'), async (entries, ending) => {
    const resolver = new Resolver({
      readHostsFile: () => entries.map((entry) => entry.join('')).join(ending),
      nameServers: { resolve4: unlisted, resolve6: unlisted, cancel() {} },
      lookUpInSystem: unlisted,
    });
    const listed = entries.filter(([, names]) => names === ' a.test' || names.includes('A.TEST'));
    expect(await resolver.resolve('a.test')).toEqual(listed.map(([ip]) => ip));
  });
  await fc.assert(property, { seed: 1 });
});
