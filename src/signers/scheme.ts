import { z } from 'zod';
import { messageOf, SetupError } from '../base/errors.ts';
import { checkHeader } from '../transport/headers.ts';
import { MESSAGE_PLACEHOLDERS, placeholdersIn } from './template.ts';

/** A text with the request's placeholders, and one of its own. */
function template(own: string): z.ZodString {
  const known = [own, ...MESSAGE_PLACEHOLDERS];
  return z.string().superRefine((text, context) => {
    for (const name of placeholdersIn(text).filter((name) => !known.includes(name))) {
      context.addIssue(`{${name}} is not a placeholder here; use ${known.map((one) => `{${one}}`).join(', ')}`);
    }
  });
}

const headerText = z.string().regex(/^[ -~]*$/, 'is sent in a header, so it must be printable ASCII');

const schema = z.strictObject({
  /** What a webhook's `signer` is set to. */
  name: z.string().trim().min(1, 'must not be empty'),
  /** Each header's name and template. One that comes out empty is not sent. */
  headers: z
    .record(z.string(), template('signature'))
    .refine((headers) => Object.values(headers).join().includes('{signature}'), 'one must hold {signature}')
    .refine(
      (headers) => new Set(Object.keys(headers).map((name) => name.toLowerCase())).size === Object.keys(headers).length,
      'two names differ only in case; leave one out',
    ),
  /** The template of what is signed. Default: `{body}`. */
  signedText: template('body')
    .refine((text) => text.split('{body}').length === 2, 'must hold {body} once')
    .default('{body}'),
  /** Default: `sha256`. */
  hash: z.enum(['sha1', 'sha256', 'sha384', 'sha512']).default('sha256'),
  /** Default: `hex`. */
  encoding: z.enum(['hex', 'base64', 'base64url']).default('hex'),
  /** `text`, the default, uses the whole secret as the key. `base64` decodes it as Standard Webhooks does. */
  key: z.enum(['text', 'base64']).default('text'),
  /** Goes before each signature, such as `sha256=`. */
  prefix: headerText.default(''),
  /** Goes between the signatures of the live secrets. Without it, the oldest alone signs. */
  separator: headerText.min(1, 'must not be empty').optional(),
});

export type HmacScheme = z.input<typeof schema>;

export function checkScheme(scheme: HmacScheme): z.output<typeof schema> {
  const refuse = (problem: string): Error => new SetupError(`The signer "${scheme.name}": ${problem}`);
  const { data, error } = schema.safeParse(scheme);
  if (error) {
    throw refuse(
      error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; '),
    );
  }
  try {
    const headers = Object.entries(data.headers).map(([name, value]) => checkHeader('headers', name, value));
    return { ...data, headers: Object.fromEntries(headers.map(({ name, value }) => [name, value])) };
  } catch (cause) {
    throw refuse(messageOf(cause));
  }
}
