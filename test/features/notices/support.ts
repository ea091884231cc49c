import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { simpleParser, type ParsedMail } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { dispatchNotices } from '../../../src/jobs/notices.ts';
import type { Api } from '../../support/api.ts';
import type { TestService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

/** Fails a delivery at its first attempt, says so at once, and records what comes while disabled as halted. */
export const BRITTLE = {
  backoff: { use: 'table', delays: [] },
  notify: { use: 'thresholds', afterAttempts: 1, recovered: true },
  whileDisabled: { waiting: 'fail', newEvents: 'fail' },
  probe: null,
};

const NOTICE = `id kind message tenantId webhookId haltedCount isDispatched whyNotMailed createdAt
  emails { address status attemptCount error nextAttemptAt finishedAt }`;

export function noticeAbout({ id, tenantId }: { id: string; tenantId: string }) {
  return { tenantId, webhookId: id, kind: 'FAILING' as const, message: 'It fails.', isQuiet: false };
}

/** Oldest first. */
export async function noticesOf(api: Api, filter: object = {}, fields = NOTICE) {
  const query = `query ($filter: NoticeFilter) { notices(filter: $filter, first: 100) { nodes { ${fields} } } }`;
  return (await api.call(query, { filter })).nodes.reverse();
}

/** Waits until the tenant's deliveries have ended and all that follows from them is queued. */
export function settle({ deps }: TestService, tenantId: string, smtpUrl?: string) {
  return until(async () => {
    await dispatchNotices(deps, { smtpUrl }).runOnce();
    const waiting = await deps.db.query(
      `select from delivery where tenant_id = $1 and delivered_at is null and failed_at is null
       union all select from final_failure union all select from notice where not is_dispatched`,
      [tenantId],
    );
    return waiting.length === 0;
  });
}

/** A loopback mail server. `answer` gives the status with which it refuses a recipient, or nothing to accept. */
export async function startMailServer() {
  const mails: (ParsedMail & { recipients: string[] })[] = [];
  const mailServer = {
    url: '',
    answer: (() => {}) as (address: string) => number | void | Promise<number | void>,
    mailsTo: (address: string) => mails.filter(({ recipients }) => recipients.includes(address)),
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    async onRcptTo({ address }, _, done) {
      const responseCode = await mailServer.answer(address);
      done(responseCode ? Object.assign(new Error('Not accepted here'), { responseCode }) : null);
    },
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      mails.push({ ...(await simpleParser(stream)), recipients });
      done();
    },
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  mailServer.url = `smtp://127.0.0.1:${(server.server.address() as AddressInfo).port}`;
  return mailServer;
}

/** The least that an email can be written from. */
export const FACTS = {
  id: 'ntc_1jb2g9u9f000tf9sjuu',
  kind: 'FAILING' as const,
  message: '',
  tenantId: null,
  webhookId: null,
  url: null,
  description: null,
  tenantName: null,
};
