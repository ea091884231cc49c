import { Raw, type FindOperator } from 'typeorm';
import type { Conditions } from '../db/conditions.ts';
import { typesWithheldFrom } from '../db/grants.ts';
import type { ApiKey } from '../entities/api-key.ts';

// A key that is confined to a tenant sees no row of an event type that is withheld from that tenant. Other keys are the
// operator's own, and see every type. These functions say so to TypeORM and in SQL.

/** Part of a finder's `where`. `property` holds the row's event type. */
export function grantedTo<Property extends string>(
  { tenantId }: ApiKey,
  property: Property,
): Partial<Record<Property, FindOperator<string>>> {
  if (tenantId === null) return {};
  const isGranted = Raw((type) => `${type} not in ${typesWithheldFrom(':grantee')}`, { grantee: tenantId });
  return { [property]: isGranted } as Record<Property, FindOperator<string>>;
}

/** `type` is SQL for the row's event type. It may be a subquery, which does not run while nothing is withheld. */
export function keepGranted(where: Conditions, { tenantId }: ApiKey, type: string): void {
  if (tenantId === null) return;
  const withheld = typesWithheldFrom(where.parameter(tenantId));
  where.always(`(not exists ${withheld} or ${type} not in ${withheld})`);
}
