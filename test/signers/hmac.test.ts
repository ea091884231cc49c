import { createHmac } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import example from '../../examples/signers/vendor-hmac.ts';
import { defineHmacSigner, defineSigner, type HmacScheme } from '../../src/index.ts';
import { createSigning, generateSecret } from '../../src/transport/index.ts';
import { useService } from '../support/service.ts';

const body = Buffer.from('{"a":"{id}"}');
const message = {
  id: 'evt_1',
  timestamp: 1_800_000_000,
  body,
  attemptId: 'att_1',
  deliveryId: 'dlv_1',
  eventType: 'a.b',
};
const hex = (key, text) => createHmac('sha256', key).update(text).digest('hex');
const define = (scheme: Partial<HmacScheme>) =>
  defineHmacSigner({ name: 'acme', headers: { 'X-Sig': '{signature}' }, ...scheme });

describe('a declared signer', () => {
  test('signs its text with its hash, key, encoding and prefix', () => {
    const signer = define({
      signedText: '{id}|{timestampMs}|{body}|{isoTimestamp}',
      hash: 'sha512',
      encoding: 'base64url',
      key: 'base64',
      prefix: 's=',
    });
    const text = `evt_1|1800000000000|${body}|2027-01-15T08:00:00.000Z`;
    expect(createSigning([`whsec_${btoa('the key itself')}`], signer)(message)['X-Sig']).toBe(
      `s=${createHmac('sha512', 'the key itself').update(text).digest('base64url')}`,
    );
  });

  test('signs with the oldest secret, or with all if it has a separator', () => {
    const secrets = ['new secret', 'old secret'];
    const [newer, older] = secrets.map((secret) => hex(secret, body));
    expect(createSigning(secrets, define({}))(message)['X-Sig']).toBe(older);
    expect(createSigning(secrets, define({ separator: ' ' }))(message)['X-Sig']).toBe(`${newer} ${older}`);
  });

  test("gives a batch's id as the delivery's, and no header for its event type", () => {
    const signer = define({ headers: { 'X-Sig': '{signature}', 'X-Id': '{deliveryId}', 'X-Type': '{eventType}' } });
    const headers = createSigning(['a secret'], signer)({ ...message, id: 'bat_1', deliveryId: null, eventType: null });
    expect(headers['X-Id']).toBe('bat_1');
    expect(headers).not.toHaveProperty('X-Type');
  });

  test('never uses a private Ed25519 key as a shared secret', () => {
    const signer = define({ headers: { 'X-Sig': 'v={signature}', 'X-Id': '{id}' } });
    const ed25519 = generateSecret('ED25519');
    expect(() => createSigning([ed25519], signer)(message)).toThrow(/needs an HMAC secret/);
    expect(createSigning(['a secret', ed25519], signer)(message)['X-Sig']).toBe(`v=${hex('a secret', body)}`);
  });

  test('keeps a header of fixed text out of the log', () => {
    expect(define({ headers: { 'X-Sig': '{signature}', 'X-Token': 'abc' } }).safeToLog).toEqual(['X-Sig']);
  });

  test.each([
    [{ signedText: '{time}.{body}' }, 'signedText: {time} is not a placeholder here; use {body}, {id}'],
    [{ signedText: '{timestamp}' }, 'signedText: must hold {body} once'],
    [{ headers: { 'X-Sig': '{signature}{body}' } }, 'headers.X-Sig: {body} is not a placeholder here'],
    [{ headers: { 'X-Id': '{id}' } }, 'headers: one must hold {signature}'],
    [{ headers: { 'X-Sig': '{signature}', 'x-sig': '{id}' } }, 'headers: two names differ only in case'],
    [{ headers: { 'Webhook-Id': '{signature}' } }, 'headers: the header Webhook-Id belongs to Hookwright'],
    [{ prefix: 'a\n' }, 'prefix: is sent in a header'],
    [{ hash: 'md5' }, 'hash: Invalid option: expected one of "sha1"'],
    [{ algorithm: 'sha1' }, 'Unrecognized key: "algorithm"'],
  ])('%j is refused', (scheme, problem) => {
    expect(() => define(scheme as HmacScheme)).toThrow(`The signer "acme": ${problem}`);
  });
});

test.each(['thirteen-byte', 'whsec_NotPaddedNorCanonicalAsBase64x', generateSecret('HMAC')])(
  'the example signer uses the text that the customer sees, case %#',
  (secret) => {
    expect(createSigning([secret], example)(message)['X-Acme-Signature']).toBe(hex(secret, `1800000000.${body}`));
  },
);

describe("the config file's own signer", () => {
  const own = defineSigner({ name: 'stripe', sign: ({ keys }) => ({ 'X-Key': String(keys[0]) }) });
  const service = useService({ signers: [own] });

  test.each([`whsec_${btoa('what the customer has')}`, 'what the customer has'])(
    'replaces the built-in one of its name, and has the text of %s in keys',
    async (secret) => {
      const hook = await service.hook(200, { signer: 'stripe', secret });
      await service.api.publish(hook.tenantId);
      const [{ headers }] = await hook.received(1);
      expect(headers['x-key']).toBe('what the customer has');
      expect(headers).not.toHaveProperty('stripe-signature');
    },
  );
});
