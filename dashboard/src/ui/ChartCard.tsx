import { Box, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export const CHART = { h: 170, tickLine: 'none', strokeDasharray: '0' } as const;

interface Props {
  title: string;
  series?: { label: string; color: string }[];
  children: ReactNode;
}

export function ChartCard({ title, series = [], children }: Props): ReactNode {
  return (
    <Paper component="figure" m={0} p="sm" px="md" miw={0} className="chart">
      <Group component="figcaption" gap="sm" mb="sm" fz="xs" c="dimmed">
        <Text inherit fw={500} flex={1}>
          {title}
        </Text>
        {series.map(({ label, color }) => (
          <Group key={label} gap={5}>
            <Box w={8} h={8} bdrs={2} bg={color} />
            {label}
          </Group>
        ))}
      </Group>
      {children}
    </Paper>
  );
}
