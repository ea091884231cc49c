import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { describe, expect, test } from '@jest/globals';
import { createTransport } from 'nodemailer';
import { SMTPServer } from 'smtp-server';
import { connectionTo } from '../../../src/features/notices/mail/connection.ts';
import { writeEmail } from '../../../src/features/notices/mail/email.ts';
import { openMailer } from '../../../src/features/notices/mail/mailer.ts';
import { FACTS } from './support.ts';

/** A loopback server that offers no STARTTLS. */
async function withServer(options, use: (port: number) => Promise<void>) {
  const defaults = { disabledCommands: ['STARTTLS'], authOptional: true, allowInsecureAuth: true };
  const server = new SMTPServer({ ...defaults, disableReverseLookup: true, closeTimeout: 100, ...options });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await use((server.server.address() as AddressInfo).port).finally(() => new Promise((done) => server.close(done)));
}

const send = (smtpUrl: string) => openMailer({ smtpUrl, mailFrom: 'us@example.com' })!.send('ops@example.com', FACTS);

describe.each(['RCPT', 'DATA'])('an answer to %s', (command) => {
  test.each([
    [554, '5.7.1 <ops@example.com>: Recipient address rejected: Access denied', 'WAITING'],
    [550, 'relay not permitted', 'WAITING'],
    [550, 'SMTP AUTH is required on this port', 'WAITING'],
    [535, 'No', 'WAITING'],
    [550, '5.1.0 <us@example.com>: Sender address rejected: User unknown', 'WAITING'],
    [553, '5.1.8 Domain does not exist', 'WAITING'],
    [554, 'Message rejected: Email address is not verified', 'WAITING'],
    [550, 'The from address is not one of yours', 'WAITING'],
    [554, '5.2.252 SendAsDenied', 'WAITING'],
    [550, '5.1.1 <author@sender.example>: User unknown in relay recipient table', 'REFUSED'],
    [550, 'No such user here', 'REFUSED'],
    [552, '5.3.4 Message too big', 'REFUSED'],
  ])('of %d %s leaves the mail %s', (responseCode, text, status) => {
    const error = Object.assign(new Error(text), { responseCode });
    const options =
      command === 'RCPT'
        ? { onRcptTo: (_, __, done) => done(error) }
        : { onData: (stream, _, done) => stream.on('end', () => done(error)).resume() };
    return withServer(options, async (port) => {
      expect(await send(`smtp://127.0.0.1:${port}`)).toEqual({ status, error: expect.stringContaining(text) });
    });
  });
});

test.each([
  ['smtp://user:pw@mail.example.com', true],
  ['smtp://user:pw@10.0.0.5:587', true],
  ['smtp://user:pw@127.0.0.1.example.com', true],
  ['smtp://user:pw@localhost?service=gmail', true],
  ['smtp://mail.example.com', undefined],
  ['smtp://user:pw@localhost:1025', undefined],
  ['smtp://user:pw@127.0.0.1', undefined],
  ['smtp://user:pw@[::1]:25', undefined],
])('%s requires TLS: %s', (url, expected) => {
  expect(connectionTo(url).requireTLS).toBe(expected);
});

test('a server without STARTTLS hears the password only on loopback, whatever the query says', async () => {
  const passwords = [];
  const onAuth = ({ password }, _, done) => (passwords.push(password), done(null, { user: 'user' }));
  await withServer({ onAuth }, async (port) => {
    const url = `smtp://user:hunter2@127.0.0.1:${port}?ignoreTLS=true&requireTLS=false&opportunisticTLS=true`;
    const asIfRemote = { ...connectionTo(url.replace('127.0.0.1', 'mail.example.com')), url };
    await expect(createTransport(asIfRemote).verify()).rejects.toThrow('STARTTLS');
    expect(await send(`smtp://user:hunter2@127.0.0.1:${port}?requireTLS=true`)).toEqual({
      status: 'WAITING',
      error: expect.stringContaining('use smtps://'),
    });
    expect(passwords).toEqual([]);
    expect(await send(url)).toEqual({ status: 'SENT', error: null });
    expect(passwords).toEqual(['hunter2']);
  });
});

test('a letter shows only the origin of a URL, wherever it stands', () => {
  const { text, html } = writeEmail({
    ...FACTS,
    url: 'https://sesame:****@hooks.example.com:8443/services/sesame?key=sesame',
    message: 'It moved (to HTTPS://sesame@new.example.com/sesame#sesame). See postgres://u:sesame@db/sesame, too.',
    description: 'Was "http://[::1]:80?sesame"',
  });
  expect(text + html).not.toContain('sesame');
  expect(text).toContain('It moved (to HTTPS://new.example.com). See postgres://db, too.');
  expect(text).toContain('URL: https://hooks.example.com:8443\nDescription: Was "http://[::1]:80"');
});
