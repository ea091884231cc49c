import { migration } from './migration.ts';

/** A session is a key that belongs to a person. The audit log names that person, and is searched by person or key. */
export const sessions = migration(
  'Sessions1798848000018',
  `
  alter table api_key add person text, add sign_in_fingerprint text;
  alter table audit_entry add person text;
  create index on audit_entry (lower(person), id) where person is not null;
  create index on audit_entry (key_id, id);
  `,
);
