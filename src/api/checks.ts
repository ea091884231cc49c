import { z } from 'zod';
import { badInput } from '../base/errors.ts';

const MAX_EMAILS = 5;

const email = z.email({ pattern: z.regexes.html5Email }).max(254);

export function within(field: string, min: number, max: number): (value: number) => number {
  return (value) => {
    if (value >= min && value <= max) return value;
    throw badInput(field, `is ${value}. Give ${min} to ${max}, or null for the default.`);
  };
}

export function checkEmails(field: string, texts: string[]): string[] {
  if (texts.length > MAX_EMAILS) throw badInput(field, `has ${texts.length} addresses. Give at most ${MAX_EMAILS}.`);
  const addresses = texts.map((text, index) => {
    if (email.safeParse(text.trim()).success) return text.trim();
    throw badInput(`${field}[${index}]`, 'is not an email address. Give one bare address, such as ops@example.com.');
  });
  return [...new Map(addresses.map((address) => [address.toLowerCase(), address])).values()];
}
