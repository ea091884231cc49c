import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';

/** Titles and their panels. The one that is open is kept in the URL. */
export function PageTabs({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const [params, setParams] = useSearchParams();
  const titles = Object.keys(of).filter((title) => of[title]);
  const open = titles.find((title) => title.toLowerCase() === params.get('tab')) ?? titles[0]!;
  if (titles.length === 0) return null;
  function choose(title: string | null): void {
    setParams((now) => ({ ...Object.fromEntries(now), tab: title!.toLowerCase() }), { replace: true });
  }
  return (
    <Tabs value={open} onChange={choose}>
      <Tabs.List>
        {titles.map((title) => (
          <Tabs.Tab key={title} value={title} fw={500} px="sm">
            {title}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel key={open} value={open} pt="md">
        <Stack gap="sm">{of[open]}</Stack>
      </Tabs.Panel>
    </Tabs>
  );
}
