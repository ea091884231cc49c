import type { ObjectLiteral } from 'typeorm';
import { groupBy } from '../base/collections.ts';
import { badInput, codeOf } from '../base/errors.ts';
import { MAX_PAGE_SIZE, type Page, type PageRequest } from '../base/pages.ts';
import { Conditions } from '../db/conditions.ts';
import type { RequestContext } from './context.ts';
import { batched } from './data-loaders.ts';
import { keepGranted } from './grants.ts';
import { keepVisible } from './permissions.ts';

/** How one kind of row is listed: newest first, by keyset, and only within the caller's tenant. */
export interface Listing<Row, Filter> {
  entity: new () => Row;
  /** Columns that together are unique. Default: the id. */
  order?: string[];
  /** Where the tenant's id is. Default: `tenant_id`. */
  tenantColumn?: string;
  /** SQL for the event type of the row `item`, if it has one. */
  eventType?: string;
  /**
   * Adds the filter's conditions. It may return subqueries to read in place of the table, each able to give its rows
   * in order from an index. They must not overlap.
   */
  narrow(where: Conditions, filter: Filter, context: RequestContext): string[] | void;
}

export type ListRequest<Filter> = PageRequest & { filter?: Filter | null };

type RawRow = Record<string, unknown> & { cursor: string; parent_id?: string };

/** The most that one statement gives for the lists of many parents. */
const ROWS_AT_ONCE = 2500;

const BAD_CURSOR = "is not a cursor of this list. Give a page's endCursor unchanged, or leave it out.";

export async function list<Row extends ObjectLiteral, Filter>(
  context: RequestContext,
  listing: Listing<Row, Filter>,
  request: ListRequest<Filter>,
): Promise<Page<Row>> {
  const where = new Conditions();
  const rows = await read(context, selectPage(context, listing, request, where), where, request);
  return pageOf(context, listing.entity, rows, request.first);
}

/** A list within a parent whose id is in `column`. The lists of all parents are read together. */
export function listWithin<Row extends ObjectLiteral, Filter>(
  column: string,
  listing: Listing<Row, Filter>,
): (context: RequestContext, parentId: string, request: ListRequest<Filter>) => Promise<Page<Row>> {
  async function readAll(
    context: RequestContext,
    parentIds: string[],
    request: ListRequest<Filter>,
  ): Promise<Map<string, RawRow[]>> {
    const byParent = new Map(parentIds.map((id) => [id, [] as RawRow[]]));
    const parts = groupBy(parentIds, (_, index) => Math.floor((index * request.first) / ROWS_AT_ONCE));
    for (const part of parts.values()) {
      const where = new Conditions().always(`${column} = parent_id`);
      const sql = `
        select parent_id, page.* from unnest(${where.parameter(part)}::text[]) as parent(parent_id),
        lateral (${selectPage(context, listing, request, where)}) page order by ${orderOf(listing)}`;
      for (const row of await read(context, sql, where, request)) byParent.get(row.parent_id!)!.push(row);
    }
    return byParent;
  }

  const load = batched(async (context, keys: readonly { parentId: string; request: ListRequest<Filter> }[]) => {
    // Aliases of one field may ask for different pages.
    const groups = new Map<string, { request: ListRequest<Filter>; parentIds: Set<string> }>();
    const names = keys.map(({ parentId, request }) => {
      const name = JSON.stringify(request);
      if (!groups.has(name)) groups.set(name, { request, parentIds: new Set() });
      groups.get(name)!.parentIds.add(parentId);
      return name;
    });
    const results = new Map<string, Map<string, RawRow[]>>();
    for (const [name, { request, parentIds }] of groups)
      results.set(name, await readAll(context, [...parentIds], request));
    return keys.map(({ parentId }, index) => results.get(names[index]!)!.get(parentId)!);
  });
  return async (context, parentId, request) => {
    const rows = await load(context, { parentId, request });
    await context.quota.throttle.wait();
    return pageOf(context, listing.entity, rows, request.first);
  };
}

function orderOf({ order = ['id'] }: { order?: string[] }): string {
  return order.map((column) => `${column} desc`).join(', ');
}

/** Selects one row more than was asked for, to tell whether there is a next page. */
function selectPage<Row, Filter>(
  context: RequestContext,
  listing: Listing<Row, Filter>,
  { first, after, filter }: ListRequest<Filter>,
  where: Conditions,
): string {
  if (first < 1 || first > MAX_PAGE_SIZE) {
    throw badInput('first', `is ${first}. Ask for 1 to ${MAX_PAGE_SIZE}, and use after for the rest.`);
  }
  const { entity, order = ['id'], tenantColumn, eventType } = listing;
  const { tableName, columns } = context.deps.db.source.getMetadata(entity);
  keepVisible(where, context.caller, tenantColumn);
  if (eventType) keepGranted(where, context.caller, eventType);
  if (after) {
    const position = positionOf(after, tableName, order.length).map((value) => where.parameter(value));
    where.always(`(${order.join()}) < (${position.join()})`);
  }
  const sources = listing.narrow(where, filter ?? ({} as Filter), context)?.map((sql) => `(${sql})`) ?? [tableName];
  const names = columns.filter((column) => column.isSelect).map((column) => `"${column.databaseName}"`);
  const top = `order by ${orderOf(listing)} limit ${first + 1}`;
  const branches = sources.map((source) => `(select ${names.join()} from ${source} item where ${where.sql} ${top})`);
  // Postgres writes the cursor, because a Date would drop its microseconds.
  return `select *, json_build_array('${tableName}', ${order.join()})::text as cursor
    from (${branches.join(' union all ')}) item ${top}`;
}

function positionOf(cursor: string, tableName: string, length: number): unknown[] {
  try {
    const [name, ...position] = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[];
    if (name === tableName && position.length === length) return position;
  } catch {
    // Refused below.
  }
  throw badInput('after', BAD_CURSOR);
}

async function read(
  { deps, answer }: RequestContext,
  sql: string,
  where: Conditions,
  { after }: PageRequest,
): Promise<RawRow[]> {
  try {
    const rows = await deps.db.query<RawRow>(sql, where.values);
    answer?.addRows(rows);
    return rows;
  } catch (error) {
    // Class 22 is a value that does not fit its column, and only a cursor's values come unchecked.
    throw after && codeOf(error).startsWith('22') ? badInput('after', BAD_CURSOR) : error;
  }
}

function pageOf<Row extends ObjectLiteral>(
  { deps }: RequestContext,
  entity: new () => Row,
  rows: RawRow[],
  first: number,
): Page<Row> {
  const { source } = deps.db;
  const columns = source.getMetadata(entity).columns.filter((column) => column.isSelect);
  const shown = rows.slice(0, first);
  const nodes = shown.map((row) => {
    const node = new entity();
    for (const column of columns) {
      column.setEntityValue(node, source.driver.prepareHydratedValue(row[column.databaseName], column));
    }
    return node;
  });
  const last = shown.at(-1);
  const endCursor = last ? Buffer.from(last.cursor).toString('base64url') : null;
  return { nodes, pageInfo: { hasNextPage: rows.length > first, endCursor } };
}
