import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAccess } from '../api/access.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import type { Column } from './DataTable.tsx';
import { NONE } from '../text/format.ts';

const PAGE_BY_PREFIX: Record<string, string> = { whk: 'webhooks', dlv: 'deliveries', evt: 'events' };

/** The page of whatever has this id. An attempt's id holds that of its delivery. */
export function hrefOfId(id: string): string | null {
  const [, prefix, rest] = /^(whk|dlv|evt|att)_([0-9a-v]{19})(_\w+)?$/.exec(id) ?? [];
  if (!prefix) return null;
  return prefix === 'att' ? withQuery(`/deliveries/dlv_${rest}`, { attempt: id }) : `/${PAGE_BY_PREFIX[prefix]}/${id}`;
}

export function withQuery(path: string, query: Record<string, string>): string {
  return `${path}?${new URLSearchParams(query)}`;
}

/** A tenant's id may be any text, such as `..`, so it cannot be part of a path. */
export const tenantHref = (id: string): string => withQuery('/tenant', { id });
export const policyHref = (name: string): string => `/policies/${name}`;

export function To({ href, children }: { href: string | null; children: ReactNode }): ReactNode {
  const { opens } = useNarrowing();
  if (!href || !opens(href)) return children;
  return (
    <Anchor component={Link} href={href} inherit underline="always">
      {children}
    </Anchor>
  );
}

export function TenantLink({ id }: { id: string | null }): ReactNode {
  const { isAdmin } = useAccess();
  return id === null ? NONE : <To href={isAdmin ? tenantHref(id) : null}>{id}</To>;
}

export function PolicyLink({ name }: { name: string }): ReactNode {
  return <To href={useAccess().isAdmin ? policyHref(name) : null}>{name}</To>;
}

export const tenantColumn: Column<{ tenantId: string | null }> = {
  title: 'Tenant',
  width: 130,
  from: 'md',
  folds: true,
  cell: ({ tenantId }) => tenantId ?? NONE,
};
