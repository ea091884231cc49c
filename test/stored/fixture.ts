import { join } from 'node:path';
import type { ConfigFile } from '../../src/config/define.ts';

export const FOLDER = join(import.meta.dirname, 'fixtures');

/** A backup as text, so that it can be read in a review, and what the service said of that data when it made it. */
export const pathsOf = (version: string) => ({
  backup: join(FOLDER, `${version}.backup.txt`),
  expectations: join(FOLDER, `${version}.json`),
});

export interface Reading {
  /** Left out for the admin key. */
  token?: string;
  /** The other half of a session's credential. */
  cookie?: string;
  query: string;
  /** The operation's value, or the code with which it was refused. */
  answer: unknown;
}

export interface Receiving {
  webhookId: string;
  /** Newest first. */
  secrets: string[];
  publicKey: string | null;
  signer?: 'github';
  /** Credentials that each request carries. */
  headers: Record<string, string>;
  /** What the bodies that it is still owed must hold, by `webhook-id`, in the order of publishing. */
  owed: Record<string, string>;
  isOrdered: boolean;
}

/** A webhook that stays disabled, since the servers that it names are gone. */
export interface Idle {
  webhookId: string;
  /** Texts that its encrypted credentials hold. */
  secrets: string[];
}

export interface Polling {
  webhookId: string;
  token: string;
  /** The last one that it acknowledged. */
  cursor: string;
  unreadIds: string[];
}

export interface Expectations {
  madeAt: string;
  adminKey: string;
  masterKey: string;
  readings: Reading[];
  receivers: Receiving[];
  /** The recipient of each mail that is waiting. */
  mailsOwed: string[];
  /** These three are absent before 0.2.0. */
  config?: ConfigFile;
  idle?: Idle[];
  polling?: Polling;
}
