import { z } from 'zod';
import { parseNetwork } from '../transport/index.ts';

/* Schemas for single settings. Each takes the text of a variable as well as the value that a config file would give. */

export const text = z.string('must be text').trim().min(1, 'must not be empty');

export function wholeNumber(min: number, max: number): z.ZodType<number, number | string> {
  const problem = `must be a whole number from ${min} to ${max}`;
  return z
    .union([z.number(), z.string().trim().regex(/^\d+$/, problem).transform(Number)], problem)
    .refine((value) => Number.isInteger(value) && value >= min && value <= max, problem);
}

export const flag = z.union([z.boolean(), z.string().trim().pipe(z.stringbool())], 'must be true or false');

export function oneOf<const Values extends readonly string[]>(
  values: Values,
): z.ZodEnum<z.util.ToEnum<Values[number]>> {
  return z.enum(values, `must be one of ${values.join(', ')}`);
}

/** An array, or text separated by commas or white space. */
export function list(item: z.ZodType<string, string>): z.ZodType<string[], string[] | string> {
  // A comma inside a URL is not a separator, so URLs are only split where the next begins.
  const split = (value: string): string[] =>
    value
      .split(/\s+/)
      .flatMap((word) => word.split(word.includes('://') ? /,+(?=[a-z]+:\/\/|$)|^,+/i : ','))
      .filter(Boolean);
  return z.union([z.array(z.string()), z.string().transform(split)], 'must be a list of text').pipe(z.array(item));
}

const isUrl = (value: string): boolean => URL.parse(value) !== null;

export function url(schemes: string[], isWellFormed = isUrl): z.ZodString {
  const starts = schemes.map((scheme) => `${scheme}://`);
  return text
    .refine((value) => starts.some((start) => value.toLowerCase().startsWith(start)), {
      error: `must be a URL that starts with ${starts.join(' or ')}`,
      abort: true,
    })
    .refine(isWellFormed, 'is not a valid URL; check its host and port, and percent-encode any / ? # @ in a password');
}

/** Postgres, unlike the URL standard, allows a user with no host: `postgres://me@/db?host=/run/postgresql`. */
export const postgresUrl = url(['postgres', 'postgresql'], (value) => isUrl(value.replace('@/', '@host/')));

export const httpUrl = url(['http', 'https']);

/** Origins end up in headers, and are compared with what browsers send, so they take the browser's form. */
export const origin = httpUrl
  .pipe(
    z
      .string()
      .regex(
        /^\w+:\/\/[^/?#@*;,'"]+\/?$/,
        'must be an origin such as https://app.example.com, with no path or wildcard',
      ),
  )
  .transform((value) => new URL(value).origin);

export const network = text.transform((value, context) => {
  try {
    return parseNetwork('network', value);
  } catch {
    context.addIssue('must be a CIDR range such as 10.0.0.0/8 or fd00::/8, or one address');
    return z.NEVER;
  }
});
