import { Button, Group, Popover, Stack } from '@mantine/core';
import { Calendar } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatTime } from '../text/format.ts';
import { useFilters, type Filters } from './filters.tsx';
import { timeAgo, TimeInput, timeOf } from './TimeInput.tsx';

const SPANS = ['15m', '1h', '24h', '7d'];

export function timeRangeOf({ since, until }: Filters['values']): { since?: string; until?: string } {
  return { since: timeOf(since), until: timeOf(until) };
}

export function TimeFilter(): ReactNode {
  const { values, set } = useFilters();
  const [isOpen, setOpen] = useState(false);
  const { since, until } = timeRangeOf(values);
  const words = [since && `From ${formatTime(since, true)}`, until && `before ${formatTime(until, true)}`];
  function choose(span: string): void {
    set({ since: timeAgo(span), until: undefined });
    setOpen(false);
  }
  return (
    <Popover opened={isOpen} onChange={setOpen} position="bottom-start" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button fw={400} leftSection={<Calendar size={14} />} onClick={() => setOpen(!isOpen)}>
          {words.filter(Boolean).join(', ') || 'Any time'}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Group gap={4}>
            {SPANS.map((span) => (
              <Button key={span} px={8} onClick={() => choose(span)}>
                Last {span}
              </Button>
            ))}
          </Group>
          <TimeInput label="From" value={since} onChange={(time) => set({ since: time })} />
          <TimeInput label="Before" value={until} onChange={(time) => set({ until: time })} />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
