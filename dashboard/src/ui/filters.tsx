import { Button, CloseButton, Group, NativeSelect, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { useAccess } from '../api/access.ts';
import { PAGE_PARAM } from '../api/paging.ts';
import { inWords } from '../text/format.ts';
import { Empty } from './Empty.tsx';

export interface Filters {
  values: Record<string, string | undefined>;
  isSet: boolean;
  set(changes: Record<string, string | undefined>): void;
  clear(): void;
}

/** These say how a page is shown, and narrow nothing. */
const VIEW_NAMES = ['id', 'tab', 'last'];

function paramsOf(values: Filters['values']): Record<string, string> {
  return Object.fromEntries(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** Filters live in the URL, so that a list can be bookmarked and shared. */
export function useFilters(): Filters {
  const [params, setParams] = useSearchParams();
  const values = paramsOf(Object.fromEntries(params));
  return {
    values,
    isSet: Object.keys(values).some((name) => name !== PAGE_PARAM && !VIEW_NAMES.includes(name)),
    set: (changes) => setParams((now) => paramsOf({ ...Object.fromEntries(now), [PAGE_PARAM]: undefined, ...changes })),
    clear: () => setParams(paramsOf(Object.fromEntries(VIEW_NAMES.map((name) => [name, values[name]])))),
  };
}

export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  const { isSet, clear } = useFilters();
  return (
    <Group gap="xs" role="search" className="filters">
      {children}
      {isSet && (
        <Button variant="subtle" onClick={clear}>
          Clear filters
        </Button>
      )}
    </Group>
  );
}

interface Props {
  name: string;
  label: string;
}

/** Applies on Enter or on leaving it: the server matches whole values, so a half-typed one would find nothing. */
export function TextFilter({ name, label, width = 150 }: Props & { width?: number }): ReactNode {
  const { values, set } = useFilters();
  const applied = values[name] ?? '';
  const [typed, setTyped] = useState<string | null>(null);
  function apply(text: string): void {
    if (text.trim() !== applied) set({ [name]: text.trim() });
    setTyped(null);
  }
  return (
    <TextInput
      size="xs"
      w={width}
      name={name}
      aria-label={label}
      placeholder={label}
      value={typed ?? applied}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={(event) => apply(event.target.value)}
      onKeyDown={(event) => event.key === 'Enter' && apply(event.currentTarget.value)}
      rightSection={applied && <CloseButton size="xs" aria-label={`Clear ${label}`} onClick={() => apply('')} />}
    />
  );
}

export function ChoiceFilter({ name, label, choices }: Props & { choices: readonly string[] }): ReactNode {
  const { values, set } = useFilters();
  const data = choices.map((value) => ({ value, label: inWords(value) }));
  return (
    <NativeSelect
      size="xs"
      aria-label={label}
      data={[{ value: '', label: `Any ${label.toLowerCase()}` }, ...data]}
      value={values[name] ?? ''}
      onChange={(event) => set({ [name]: event.target.value })}
    />
  );
}

/** A choice from the URL, as a filter takes it. One that is not on offer is ignored. */
export function chosen<Choice extends string>(choices: readonly Choice[], value?: string): Choice[] | undefined {
  const choice = choices.find((each) => each === value?.toUpperCase());
  return choice && [choice];
}

export function TenantFilter(): ReactNode {
  return useAccess().seesAllTenants && <TextFilter name="tenantId" label="Tenant" width={120} />;
}

/** Stands in for a list's own empty state while filters are set. */
export function UnlessFiltered({ children }: { children: ReactNode }): ReactNode {
  if (!useFilters().isSet) return children;
  return <Empty title="Nothing matches">Filters match whole values. Loosen or clear them to see more.</Empty>;
}
