import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { OPERATOR_TENANT } from '../../../src/entities/tenant.ts';
import { Allowance } from '../../../src/features/notices/mail/allowance.ts';
import { openMailer } from '../../../src/features/notices/mail/mailer.ts';
import { sendMail } from '../../../src/jobs/notices.ts';
import { raiseNotices } from '../../../src/queue/raise-notices.ts';
import { createDatabase, query } from '../../support/database.ts';
import { gate } from '../../support/gate.ts';
import { startTestService, useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { saveTenant } from '../tenants/support.ts';
import { FACTS, BRITTLE, noticeAbout, noticesOf, settle, startMailServer } from './support.ts';

let smtp: Awaited<ReturnType<typeof startMailServer>>;
beforeAll(async () => void (smtp = await startMailServer()));
afterEach(() => void (smtp.answer = () => {}));
afterAll(() => smtp.close());

const settings = () => ({
  smtpUrl: smtp.url,
  mailFrom: 'Webhooks <webhooks@example.com>',
  publicUrl: 'https://hooks.example.com',
  portal: { linkUrl: 'https://app.example.com/hooks', scheme: 'auto' as const, hide: [] },
});
const service = useService(() => ({
  ...settings(),
  policies: { brittle: BRITTLE },
  defaultPolicy: 'brittle',
  limits: { mailsPerRecipientPerDay: 8, mailsPerTenantPerDay: 10 },
}));

type Hook = { id: string; tenantId: string };
const runJob = () => sendMail(service.deps, settings()).runOnce();
const emailsOf = async ({ id }: Hook, api = service.api) =>
  (await noticesOf(api, { webhookId: id })).flatMap(({ emails }) => emails);

async function raise(hook: Hook, count = 1) {
  await raiseNotices(service.deps, service.deps.db, Array(count).fill(noticeAbout(hook)));
  await settle(service, hook.tenantId, smtp.url);
}

/** The statuses of the webhook's emails, once none waits. */
function outcomes(hook: Hook) {
  return until(async () => {
    await runJob();
    const statuses = (await emailsOf(hook)).map(({ status }) => status);
    return statuses.length > 0 && !statuses.includes('WAITING') && statuses;
  });
}

test('each recipient gets a mail of their own, in text and HTML, in which what users wrote stays text', async () => {
  const description = '<img src=x onerror=alert(1)>\r\nBcc: eve@example.com\nZoë';
  const hook = await service.hook(500, { description, notifyEmails: ['dev@example.com', 'both@example.com'] });
  await service.api.updateWebhook(hook.id, { url: `${hook.url.replace('//', '//user:hunter2@')}?token=sesame` });
  await saveTenant(service.api, hook.tenantId, {
    name: '<b>Acme</b> & Co',
    contacts: ['boss@example.com', 'BOTH@example.com'],
  });
  await service.api.publish(hook.tenantId);
  expect(await outcomes(hook)).toEqual(['SENT', 'SENT', 'SENT']);

  const addresses = ['boss@example.com', 'both@example.com', 'dev@example.com'];
  for (const address of addresses) {
    const [mail, ...more] = smtp.mailsTo(address);
    expect([mail.recipients, more]).toEqual([[address], []]);
    const whole = JSON.stringify([mail.headerLines, mail.text, mail.html]);
    expect(addresses.filter((other) => whole.includes(other))).toEqual([address]);
    expect(whole).not.toMatch(/hunter2|sesame/);
  }
  const [mail] = smtp.mailsTo('dev@example.com');
  const link = `https://app.example.com/hooks?tenant=${hook.tenantId}&route=%2Fwebhooks%2F${hook.id}`;
  expect(mail.subject).toBe(`Webhook failing: ${new URL(hook.url).host}`);
  expect(mail.from!.value).toEqual([{ name: 'Webhooks', address: 'webhooks@example.com' }]);
  expect(mail.text).toContain('Last status code: 500.');
  expect(mail.text).toContain('Description: <img src=x onerror=alert(1)> Bcc: eve@example.com Zoë\n');
  expect(mail.text).toContain(link);
  expect(mail.html).toContain(`<a href="${link.replace('&', '&amp;')}">`);
  expect(mail.html).toContain('&lt;b&gt;Acme&lt;/b&gt; &amp; Co');
  expect(mail.html).not.toContain('<img');

  const confined = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: hook.tenantId });
  expect((await emailsOf(hook, confined)).map(({ address }) => address)).toEqual([null, ...addresses.slice(1)]);
});

test('a notice with no recipient anywhere says so', async () => {
  const hook = await service.hook();
  await raise(hook);
  expect(await noticesOf(service.api, { webhookId: hook.id })).toMatchObject([
    { emails: [], whyNotMailed: 'NO_RECIPIENT' },
  ]);
});

test("the operator's contacts get the notices that nobody else would, which leave room for their own", async () => {
  await saveTenant(service.api, OPERATOR_TENANT, { contacts: ['operator@example.com'] });
  const heard = await service.hook(200, { notifyEmails: ['owner@example.com'] });
  await raise(heard);
  expect(await emailsOf(heard)).toMatchObject([{ address: 'owner@example.com' }]);

  const unheard = await Promise.all([1, 2, 3, 4, 5].map(() => service.hook()));
  for (const hook of unheard) await raise(hook, 5);
  const statuses = (await Promise.all(unheard.map(outcomes))).flat();
  expect(statuses.filter((status) => status === 'SENT')).toHaveLength(8);
  const confined = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: unheard[0].tenantId });
  expect((await noticesOf(confined))[0]).toMatchObject({ whyNotMailed: null, emails: [{ address: null }] });

  await raiseNotices(service.deps, service.deps.db, [
    { tenantId: null, webhookId: null, kind: 'MODULE_FAULT', message: 'It threw.', isQuiet: true },
  ]);
  await until(() => smtp.mailsTo('operator@example.com').length === 9);
  expect(smtp.mailsTo('operator@example.com').at(-1)).toMatchObject({ subject: 'A policy module failed' });
});

test('an address that is refused for good does not hold up the rest', async () => {
  smtp.answer = (address) => (address === 'a-gone@example.com' ? 550 : undefined);
  const hook = await service.hook(200, { notifyEmails: ['a-gone@example.com', 'b-here@example.com'] });
  await raise(hook);
  expect(await outcomes(hook)).toEqual(['REFUSED', 'SENT']);
  expect((await emailsOf(hook))[0]).toMatchObject({ attemptCount: 1, error: expect.stringContaining('550') });
  const reader = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
  expect((await emailsOf(hook, reader))[0]).toMatchObject({ status: 'REFUSED', error: null });
});

test.each([451, 530])('a mail that meets a %d waits longer each time, and then goes once', async (status) => {
  smtp.answer = () => status;
  const address = `later${status}@example.com`;
  const hook = await service.hook(200, { notifyEmails: [address] });
  let dueMs = service.deps.clock.now();
  await raise(hook);
  for (const delayMs of [5000, 10_000, 20_000]) {
    dueMs = await until(async () => {
      await runJob();
      const [{ error, nextAttemptAt }] = await emailsOf(hook);
      const nextMs = Date.parse(nextAttemptAt);
      if (!error || nextMs === dueMs) return 0;
      expect(nextMs).toBeGreaterThanOrEqual(dueMs + delayMs);
      return nextMs;
    });
    await service.advanceTo(new Date(dueMs));
  }
  smtp.answer = () => {};
  await service.advance('15m');
  expect(await outcomes(hook)).toEqual(['SENT']);
  expect(smtp.mailsTo(address)).toHaveLength(1);
});

test('while the mail server hangs, deliveries and events go on, and no other runner takes the same mail', async () => {
  const { open, opened } = gate();
  let asked = 0;
  smtp.answer = () => (asked++, opened);
  const hook = await service.hook(500, { notifyEmails: ['slow@example.com'] });
  await service.api.publish(hook.tenantId);
  await until(() => asked === 1);

  const other = await service.hook(500);
  const watcher = await service.hook(200, { tenantId: other.tenantId, subscribedEvents: ['hookwright.*'] });
  await service.api.publish(other.tenantId);
  await watcher.received(2);
  await service.advance('1h');
  expect(await runJob()).toBe(0);
  open();
  expect(await outcomes(hook)).toEqual(['SENT']);
  expect([asked, smtp.mailsTo('slow@example.com').length]).toEqual([1, 1]);
});

test('a server that hangs past the deadline, or is down, leaves the mail waiting', async () => {
  const server = await startMailServer();
  server.answer = () => gate().opened;
  const facts = { ...FACTS, id: service.deps.ids.next('ntc') };
  const send = (withinMs?: number) =>
    openMailer({ ...settings(), smtpUrl: server.url }, withinMs)!.send('ops@example.com', facts);
  expect(await send(200)).toEqual({ status: 'WAITING', error: expect.stringMatching(/abort|timeout/i) });
  await server.close();
  expect(await send()).toEqual({ status: 'WAITING', error: expect.stringContaining('ECONNREFUSED') });
});

test('stopping cuts short a mail that hangs, and leaves it to the next process', async () => {
  const database = await createDatabase();
  const stopping = await startTestService({ ...settings(), databaseUrl: database.url, policies: { brittle: BRITTLE } });
  const asked = gate();
  smtp.answer = () => (asked.open(), gate().opened);
  const hook = await stopping.hook(500, { policy: 'brittle', notifyEmails: ['hung@example.com'] });
  await stopping.api.publish(hook.tenantId);
  await asked.opened;
  await stopping.stop();
  const mails = await query(database.url, 'select status, error, claimed_until from hookwright.mail');
  await database.drop();
  expect(mails).toEqual([{ status: 'WAITING', error: 'The service was stopping.', claimed_until: null }]);
});

test('a mail is given up after three days', async () => {
  smtp.answer = () => 451;
  const hook = await service.hook(200, { notifyEmails: ['never@example.com'] });
  await raise(hook);
  await until(async () => (await runJob(), (await emailsOf(hook))[0].error));
  await service.advance('3d1m');
  expect(await outcomes(hook)).toEqual(['EXPIRED']);
});

test("a tenant that floods an address, however it spells it, leaves room for another tenant's notices", async () => {
  const noisy = await service.hook(200, { notifyEmails: ['shared@example.com', 'Shared+again@example.com'] });
  const calm = await service.hook(200, { notifyEmails: ['shared@example.com'] });
  const sent = async (hook: Hook) => (await outcomes(hook)).filter((status) => status === 'SENT').length;
  await raise(noisy, 10);
  await raise(noisy);
  await raise(calm);
  expect([await sent(noisy), await sent(calm)]).toEqual([4, 1]);
  expect((await outcomes(noisy)).at(-1)).toBe('CAPPED');
  await service.advance('25h');
  await raise(noisy);
  expect(await sent(noisy)).toBe(6);
});

test('a tenant has a cap across its recipients, and runners side by side send each mail once', async () => {
  const addresses = [1, 2, 3, 4, 5].map((n) => `many${n}@example.com`);
  const hook = await service.hook(200, { notifyEmails: addresses });
  await Promise.all([raise(hook), raise(hook), raise(hook)]);
  await Promise.all([outcomes(hook), outcomes(hook), outcomes(hook)]);
  expect(addresses.map((address) => smtp.mailsTo(address).length)).toEqual([2, 2, 2, 2, 2]);
});

test('in any order of mails, no recipient passes the cap and no tenant takes more than half of it', () => {
  const mails = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f'), { maxLength: 200, size: 'max' });
  const property = fc.property(fc.integer({ min: 1, max: 30 }), mails, (cap, tenantIds) => {
    const allowance = new Allowance({ mailsPerRecipientPerDay: cap, mailsPerTenantPerDay: 1000 }, []);
    const sent = tenantIds.filter((tenantId) => allowance.take({ mailbox: 'm', tenantId }));
    expect(sent.length).toBeLessThanOrEqual(cap);
    for (const id of new Set(tenantIds)) {
      const count = sent.filter((other) => other === id).length;
      expect(count).toBeLessThanOrEqual(Math.ceil(cap / 2));
      if (sent.length < cap) expect(count).toBeGreaterThan(0);
    }
  });
  fc.assert(property, { seed: 1 });
});
