import { join } from 'node:path';

export const FOLDER = join(import.meta.dirname, 'fixtures');

/** A backup as text, so that it can be read in a review, and what the service said of that data when it made it. */
export const pathsOf = (version: string) => ({
  backup: join(FOLDER, `${version}.backup.txt`),
  expectations: join(FOLDER, `${version}.json`),
});

export interface Reading {
  /** Left out for the admin key. */
  token?: string;
  query: string;
  /** The operation's value, or the code with which it was refused. */
  answer: unknown;
}

export interface Receiving {
  webhookId: string;
  /** Newest first. */
  secrets: string[];
  publicKey: string | null;
  /** Credentials that each request carries. */
  headers: Record<string, string>;
  /** The payloads that it is still owed, by event, in the order of publishing. */
  owed: Record<string, string>;
  isOrdered: boolean;
}

export interface Expectations {
  madeAt: string;
  adminKey: string;
  masterKey: string;
  readings: Reading[];
  receivers: Receiving[];
  /** The recipient of each mail that is waiting. */
  mailsOwed: string[];
}
