import DataLoader from 'dataloader';
import { In, type FindOptionsWhere } from 'typeorm';
import { byId } from '../base/collections.ts';
import type { RequestContext } from './context.ts';
import { grantedTo } from './grants.ts';
import { visibleTo } from './permissions.ts';

/**
 * Makes a DataLoader for each request: keys asked for in one iteration of the event loop share one `loadMany`.
 * Nothing is cached, so a subscription or a second mutation never sees an old row.
 */
export function batched<Key, Value, Context extends RequestContext = RequestContext>(
  loadMany: (context: Context, keys: readonly Key[]) => Promise<Value[]>,
): (context: Context, key: Key) => Promise<Value> {
  return (context, key) => {
    const loaders = (context.loaders ??= new Map());
    if (!loaders.has(loadMany)) {
      // The throttle resumes the rows of a list in separate ticks, so DataLoader's default would load them one by one.
      const options = { cache: false, batchScheduleFn: setImmediate };
      loaders.set(loadMany, new DataLoader<Key, Value>((keys) => loadMany(context, keys), options));
    }
    return (loaders.get(loadMany) as DataLoader<Key, Value>).load(key);
  };
}

/** The row for each id, or null. */
export function inOrderOf<Row extends { id: string }>(ids: readonly string[], rows: Row[]): (Row | null)[] {
  const found = byId(rows);
  return ids.map((id) => found.get(id) ?? null);
}

/** A batched finder by id, among the rows that the caller may see. `typeProperty` holds a row's event type. */
export function finderOf<Row extends { id: string; tenantId: string | null }>(
  entity: new () => Row,
  typeProperty?: keyof Row & string,
): (context: RequestContext, id: string) => Promise<Row | null> {
  const find = batched(async ({ deps, caller, answer }, ids: readonly string[]) => {
    const granted = typeProperty && grantedTo(caller, typeProperty);
    const where = { id: In([...new Set(ids)]), ...visibleTo(caller), ...granted } as FindOptionsWhere<Row>;
    const rows = await deps.db.orm.findBy(entity, where);
    answer?.addRows(rows);
    return inOrderOf(ids, rows);
  });
  return (context, id) => find(context, id.trim());
}
