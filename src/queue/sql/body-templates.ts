import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { BodyTemplate } from '../body-template.ts';

const templates = new Rowset<Omit<BodyTemplate, 'envelope'> & { envelope: string | null }>({
  id: 'text',
  webhookId: 'text',
  envelope: 'text',
  transform: 'text',
});

/** Stores those that are not stored yet. */
export async function saveTemplates(session: Session, used: BodyTemplate[]): Promise<void> {
  if (used.length === 0) return;
  await session.query(
    `insert into body_template (${templates.names})
     select id, webhook_id, envelope::jsonb, transform from ${templates.as('t')} on conflict do nothing`,
    templates.values(used.map((one) => ({ ...one, envelope: one.envelope && JSON.stringify(one.envelope) }))),
  );
}

export async function readTemplates(session: Session, ids: readonly string[]): Promise<BodyTemplate[]> {
  if (ids.length === 0) return [];
  const sql = 'select id, webhook_id as "webhookId", envelope, transform from body_template where id = any($1)';
  return session.query(sql, [ids]);
}

/** Marks as noticed, and returns the ids of, those templates that have had no notice after `since`. */
export async function markNoticed(
  session: Session,
  ids: string[],
  { since, now }: { since: Date; now: Date },
): Promise<string[]> {
  const rows = await session.query<{ id: string }>(
    'update body_template set noticed_at = $3 where id = any($1) and (noticed_at > $2) is not true returning id',
    [ids, since, now],
  );
  return rows.map(({ id }) => id);
}
