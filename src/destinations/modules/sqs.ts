import { createHash } from 'node:crypto';
import { z } from 'zod';
import {
  BrokerRefusal,
  defineDestination,
  type BrokerMessage,
  type HttpAnswer,
  type RefusalReason,
} from '../module.ts';

const REGION_IN_HOST = /(?:^|\.)sqs(?:-fips)?\.([a-z\d-]+)\.(?:vpce\.)?(?:amazonaws\.com(?:\.cn)?|api\.aws)$/;
const GROUP_ID = /^[!-~]{1,128}$/;

/** SQS answers 400 for most of these, so its error's type and message tell them apart. The first match counts. */
const REASONS: [RegExp, RefusalReason][] = [
  [/must be shorter than|RequestEntityTooLarge/, 'TOO_LARGE'],
  [/Throttl|OverLimit/, 'THROTTLED'],
  [/QueueDoesNotExist|NonExistentQueue/, 'NOT_FOUND'],
  [
    /InvalidClientTokenId|UnrecognizedClient|InvalidAccessKeyId|Signature|ExpiredToken|InvalidSecurity/,
    'UNAUTHENTICATED',
  ],
  [/AccessDenied/, 'FORBIDDEN'],
];

const Answer = z
  .object({ MessageId: z.string(), __type: z.string(), message: z.string(), Message: z.string() })
  .partial();

function isQueueUrl(text: string): boolean {
  return /^https?:\/\/[^/?#@\\]+(\/[\w.-]+)+$/i.test(text) && URL.parse(text) !== null;
}

function regionOf({ queueUrl, region }: { queueUrl: string; region?: string }): string | undefined {
  return region ?? REGION_IN_HOST.exec(new URL(queueUrl).hostname)?.[1];
}

function attributesOf({ headers }: BrokerMessage): object {
  // SQS takes ten attributes, so a signer's get the room of this one. It refuses an empty value.
  const sent = Object.entries(headers).filter(([name, value]) => name !== 'user-agent' && value !== '');
  return Object.fromEntries(sent.map(([name, StringValue]) => [name, { DataType: 'String', StringValue }]));
}

function fifoFieldsOf({ headers, orderingKey }: BrokerMessage): object {
  const key = orderingKey ?? headers['webhook-id']!;
  return {
    MessageGroupId: GROUP_ID.test(key) ? key : createHash('sha256').update(key).digest('hex'),
    // With the event's id here, SQS would acknowledge and drop a replay made within five minutes.
    MessageDeduplicationId: headers['webhook-attempt-id'],
  };
}

function receiptOf({ status, body }: HttpAnswer): object {
  let answer: z.output<typeof Answer> = {};
  try {
    answer = Answer.parse(JSON.parse(body ?? ''));
  } catch {
    // Not SQS's JSON, so the refusal below quotes the body.
  }
  if (status === 200 && answer.MessageId) return { messageId: answer.MessageId };
  if (status < 400) throw new BrokerRefusal('INVALID', `The answer (${status}) is not that of SQS; check queueUrl`);
  const text = answer.__type
    ? `${answer.__type.replace(/^.*#/, '')}: ${answer.message ?? answer.Message ?? status}`
    : (body ?? '');
  const byStatus: Record<number, RefusalReason> = {
    403: 'FORBIDDEN',
    404: 'NOT_FOUND',
    413: 'TOO_LARGE',
    429: 'THROTTLED',
  };
  const reason = REASONS.find(([pattern]) => pattern.test(text))?.[1] ?? byStatus[status];
  throw new BrokerRefusal(
    reason ?? (status < 500 ? 'INVALID' : 'UNAVAILABLE'),
    `SQS refused the message: ${text || status}`,
  );
}

const credential = z
  .string()
  .trim()
  .regex(/^[!-~]{1,4096}$/, 'must be ASCII with no spaces');

export const sqs = defineDestination({
  name: 'sqs',
  description: 'An Amazon SQS queue, standard or FIFO.',
  options: z
    .object({
      queueUrl: z
        .string()
        .trim()
        .max(1024)
        .refine(isQueueUrl, {
          error: 'must be like https://sqs.eu-west-1.amazonaws.com/123456789012/orders',
          abort: true,
        })
        .describe("The queue's URL. That of a FIFO queue ends in .fifo."),
      region: z
        .string()
        .regex(/^[a-z\d-]{1,40}$/, 'must be like eu-west-1')
        .optional()
        .describe("Needed only if the URL's host does not name it."),
      accessKeyId: credential.describe('Of a key that may call sqs:SendMessage on the queue.'),
      secretAccessKey: credential.describe("That key's secret."),
      sessionToken: credential.optional().describe('For temporary credentials.'),
    })
    .refine(regionOf, { path: ['region'], error: "is required, since the queue URL's host names none" }),
  secrets: ['secretAccessKey', 'sessionToken'],

  addresses({ queueUrl }) {
    const { protocol, host, pathname } = new URL(queueUrl);
    return [`${protocol === 'https:' ? 'sqs' : 'sqs+http'}://${host}${pathname}`];
  },

  async connect(options, network) {
    const { default: aws4 } = await import('aws4');
    const { queueUrl, accessKeyId, secretAccessKey, sessionToken } = options;
    const { origin, host } = new URL(queueUrl);
    const service = { service: 'sqs', region: regionOf(options), host, method: 'POST', path: '/' };
    return {
      async send(message) {
        const body = Buffer.from(
          JSON.stringify({
            QueueUrl: queueUrl,
            MessageBody: message.body.toString(),
            MessageAttributes: attributesOf(message),
            ...(queueUrl.endsWith('.fifo') && fifoFieldsOf(message)),
          }),
        );
        const headers = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': 'AmazonSQS.SendMessage' };
        const signed = aws4.sign({ ...service, headers, body }, { accessKeyId, secretAccessKey, sessionToken });
        // The transport writes these two itself, with the same values.
        const sent = signed.headers as Record<string, string>;
        delete sent.Host;
        delete sent['Content-Length'];
        return receiptOf(await network.post(`${origin}/`, sent, body));
      },
    };
  },
});
