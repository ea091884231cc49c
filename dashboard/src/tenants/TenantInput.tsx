import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { useRead } from '../api/reading.ts';
import { textOrNull } from '../ui/editing.ts';
import { ListTenants, ReadTenant } from './tenant.ts';

/** Nothing, for a key that has only one tenant. */
export function TenantInput(props: AutocompleteProps): ReactNode {
  const { isAdmin, seesAllTenants } = useAccess();
  const [search] = useDebouncedValue(textOrNull(props.value ?? ''), 200);
  const { data } = useRead(ListTenants, { search }, { isEnabled: isAdmin, keepsLast: true });
  const isNew =
    useRead(ReadTenant, { id: search ?? '' }, { isEnabled: isAdmin && search !== null }).data?.tenant === null;
  if (!seesAllTenants) return null;
  return (
    <Autocomplete
      label="Tenant"
      name="tenantId"
      description={isNew ? `There is no tenant "${search}" yet.` : 'Your own id for the customer.'}
      placeholder="default"
      data={data?.page.nodes.map(({ id }) => id)}
      limit={8}
      openOnFocus={false}
      {...props}
    />
  );
}
