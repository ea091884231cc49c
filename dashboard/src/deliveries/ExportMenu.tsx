import { Button, Menu } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { showError } from '../api/changing.ts';
import type { Named } from '../api/graphql.ts';
import { callServer, dataOf } from '../api/request.ts';
import { withQuery } from '../ui/links.tsx';

const KEPT_MS = 60_000;

/** A plain link could not carry the key, so the file is fetched first. */
async function download(format: string, filter: Named<'DeliveryFilter'>): Promise<void> {
  const given = Object.entries(filter).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  const response = await callServer(withQuery('export/deliveries', { format, ...Object.fromEntries(given) }));
  if (!response.ok) await dataOf(response);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: `deliveries.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function ExportMenu({ filter }: { filter: Named<'DeliveryFilter'> }): ReactNode {
  const { mutate, isPending } = useMutation({
    mutationFn: (format: string) => download(format, filter),
    onError: showError,
  });
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <Button leftSection={<Download size={14} />} loading={isPending}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>All that match the filters</Menu.Label>
        <Menu.Item onClick={() => mutate('csv')}>CSV</Menu.Item>
        <Menu.Item onClick={() => mutate('json')}>JSON</Menu.Item>
        <Menu.Item onClick={() => mutate('jsonl')}>JSON Lines</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
