import { badInput } from './errors.ts';
import { checkText } from './text.ts';

const MAX_NAME_CHARS = 64;

/** The name that each field of the envelope is sent under. Null leaves the field out. */
export interface Envelope {
  id: string | null;
  type: string | null;
  timestamp: string | null;
  data: string;
}

/** A field that is not given keeps its standard name. */
export type EnvelopeInput = { [Field in keyof Envelope]?: string | null };

export const STANDARD_ENVELOPE: Envelope = { id: 'event_id', type: 'type', timestamp: 'timestamp', data: 'data' };

const FIELDS = Object.keys(STANDARD_ENVELOPE) as (keyof Envelope)[];

/** Returns every field's name, or null if all are the standard ones. */
export function checkEnvelope(field: string, input: EnvelopeInput): Envelope | null {
  const envelope = { ...STANDARD_ENVELOPE };
  for (const key of FIELDS) {
    const given = input[key];
    if (given === undefined) continue;
    const path = `${field}.${key}`;
    if (given === null) {
      if (key === 'data') throw badInput(path, 'cannot be left out, since it holds the payload. Give it a name.');
      envelope[key] = null;
    } else {
      envelope[key] = checkText(path, given.trim(), MAX_NAME_CHARS);
      if (!envelope[key]) throw badInput(path, 'is blank. Give a name, or null to leave the field out.');
    }
  }
  for (const key of FIELDS) {
    const first = FIELDS.find((other) => envelope[other] === envelope[key]);
    if (first !== key && envelope[key] !== null) {
      throw badInput(field, `${first} and ${key} are both named "${envelope[key]}". Give each a name of its own.`);
    }
  }
  return FIELDS.every((key) => envelope[key] === STANDARD_ENVELOPE[key]) ? null : envelope;
}
