import type { Session } from '../../../db/database.ts';

/** A text that changes whenever a public type is added, saved, restricted or deleted. It reads no schema. */
export async function readVersion(session: Session): Promise<string> {
  const [row] = await session.query<{ version: string }>(
    `select coalesce(md5(string_agg(name || ' ' || xmin, ' ' order by name)), 'empty') as version
     from event_type where not restricted`,
  );
  return row!.version;
}
