import { BarChart, LineChart } from '@mantine/charts';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatCount, formatLatency, formatSpan, formatTime } from '../text/format.ts';
import { CHART, ChartCard } from '../ui/ChartCard.tsx';
import type { Stats } from './stats.ts';

const TWO_DAYS_SECONDS = 2 * 24 * 3600;
const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });

const OUTCOMES = [
  { name: 'delivered', label: 'Delivered', color: 'indigo.4' },
  { name: 'failedAttempts', label: 'Failed', color: 'red.6' },
];
const LATENCIES = [
  { name: 'latencyP50Ms', label: 'Median', color: 'indigo.5' },
  { name: 'latencyP95Ms', label: '95th percentile', color: 'orange.4' },
];

export default function Charts({ stats: { series, stepSeconds } }: { stats: Stats }): ReactNode {
  const ticks = new Intl.DateTimeFormat(
    undefined,
    series.length * stepSeconds > TWO_DAYS_SECONDS
      ? { month: 'short', day: 'numeric' }
      : { timeStyle: 'short', hourCycle: 'h23' },
  );
  const shared = {
    ...CHART,
    data: series,
    dataKey: 'at',
    xAxisProps: { tickFormatter: (at: string) => ticks.format(new Date(at)), minTickGap: 40 },
    yAxisProps: { tickFormatter: compact.format, width: 40, allowDecimals: false },
    tooltipProps: { labelFormatter: (at: ReactNode) => at && formatTime(String(at), true) },
  };
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
      <ChartCard title={`Attempts per ${formatSpan(stepSeconds * 1000)}`} series={OUTCOMES}>
        <BarChart {...shared} type="stacked" series={OUTCOMES} valueFormatter={formatCount} />
      </ChartCard>
      <ChartCard title="Latency in ms" series={LATENCIES}>
        <LineChart
          {...shared}
          series={LATENCIES}
          valueFormatter={formatLatency}
          curveType="linear"
          connectNulls={false}
          strokeWidth={1.5}
          dotProps={{ r: 1.5 }}
        />
      </ChartCard>
    </SimpleGrid>
  );
}
