/** A table whose rows wait for a job. It needs an index on `tenant` and `order`, over the rows that are `waiting`. */
interface Queue {
  table: string;
  columns: string;
  tenant?: string;
  waiting?: string;
  order: string;
}

/**
 * SQL that locks about `$1` waiting rows: an equal share of the oldest from each tenant, and at least one. It steps
 * through the index from one tenant to the next, so a tenant's backlog neither delays nor slows the others.
 */
export function lockFairShare({ table, columns, tenant = 'tenant_id', waiting = 'true', order }: Queue): string {
  const next = (condition: string): string =>
    `(select ${tenant} from ${table} where ${waiting} and ${condition} order by ${tenant} limit 1)`;
  return `
    with recursive tenants (key) as (
      select ${next('true')} union all select ${next(`${tenant} > key`)} from tenants where key is not null
    )
    select taken.* from tenants, lateral (
      select ${columns} from ${table} where ${waiting} and ${tenant} = any(array[key]) order by ${tenant}, ${order}
      limit (select ceil($1::float8 / greatest(count(key), 1)) from tenants) for update skip locked
    ) taken`;
}
