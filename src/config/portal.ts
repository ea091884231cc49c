import { z } from 'zod';
import { PORTAL_SECTIONS } from '../base/portal.ts';
import { httpUrl, oneOf, text } from './values.ts';

/** A file that the portal loads. Its origin goes into the content security policy, where a `;` would add a rule. */
const fileUrl = httpUrl.refine(
  (value) => /^https?:\/\/([\w.-]+)(:\d+)?([/?]|$)/i.test(value),
  'must have a plain host name, with no login',
);

const isImageData = (value: string): boolean => /^data:image\/[\w.+-]+[;,]/.test(value);

export const portal = z.strictObject({
  name: text.max(100, 'must have at most 100 characters').optional(),
  logo: text
    .refine(
      (value) => isImageData(value) || fileUrl.safeParse(value).success,
      'must be the URL of an image, with a plain host name, or a data:image/ URL',
    )
    .optional(),
  accent: text.regex(/^#([\da-f]{3}){1,2}$/i, 'must be a colour such as #0f766e').optional(),
  font: text
    .regex(
      /^(("[\p{L}\d .-]+"|'[\p{L}\d .-]+'|[\p{L}-][\p{L}\d .-]*)(, *(?!$)|$))+$/u,
      'must be a list of font families, such as "Source Sans 3", Arial',
    )
    .optional(),
  fontUrl: fileUrl.optional(),
  scheme: oneOf(['auto', 'light', 'dark']).default('auto'),
  helpUrl: text
    .refine(
      (value) => /^mailto:.+@/.test(value) || httpUrl.safeParse(value).success,
      'must be a URL that starts with http://, https:// or mailto:',
    )
    .optional(),
  linkUrl: httpUrl.optional(),
  hide: z.array(oneOf(PORTAL_SECTIONS), 'must be a list').default([]),
});
