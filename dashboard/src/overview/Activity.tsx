import { Paper, SegmentedControl, SimpleGrid, Skeleton, Text } from '@mantine/core';
import { lazy, Suspense, type ReactNode } from 'react';
import { MOST_STILL_FAILED } from '../../../src/base/still-failed.ts';
import { useServiceState } from '../api/service.ts';
import { countOf, formatCount, formatLatency, formatSpan } from '../text/format.ts';
import { useFilters } from '../ui/filters.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { useStats, type Stats, type StatsScope } from './stats.ts';

const Charts = lazy(() => import('./Charts.tsx'));

const SPANS = ['1h', '24h', '7d', '30d'];

function useSpan(): string {
  const { last = '' } = useFilters().values;
  return SPANS.includes(last) ? last : '24h';
}

export function SpanChoice(): ReactNode {
  const { set } = useFilters();
  return (
    <SegmentedControl
      size="xs"
      aria-label="Time range"
      data={SPANS}
      value={useSpan()}
      onChange={(last) => set({ last })}
    />
  );
}

function Figure({ label, value, note }: Record<'label' | 'value' | 'note', string>): ReactNode {
  return (
    <Paper p="sm" px="md" role="group" aria-label={label}>
      <Text size="xs" c="dimmed" fw={500}>
        {label}
      </Text>
      <Text fz={22} fw={600} lh={1.4}>
        {value}
      </Text>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Paper>
  );
}

function Figures({ stats }: { stats: Stats }): ReactNode {
  const { attempts, delivered, failedAttempts, stillFailed, oldestDueAt } = stats;
  const { isPaused } = useServiceState();
  // Rounded down, so that 100% means that nothing failed.
  const share = attempts
    ? `${Math.floor((1000 * delivered) / attempts) / 10}% of ${countOf(attempts, 'attempt')}`
    : 'No attempts';
  const waitNote = oldestDueAt ? 'Waiting for its turn' : 'Sending is up to date';
  return (
    <SimpleGrid cols={{ base: 2, md: 4 }} spacing="sm">
      <Figure label="Delivered" value={formatCount(delivered)} note={share} />
      <Figure
        label="Failed attempts"
        value={formatCount(failedAttempts)}
        note={`${stillFailed < MOST_STILL_FAILED ? '' : 'At least '}${countOf(stillFailed, 'delivery', 'deliveries')} failed for good`}
      />
      <Figure
        label="Median latency"
        value={formatLatency(stats.latencyP50Ms)}
        note={stats.latencyP95Ms === null ? 'No attempts' : `95% under ${formatLatency(stats.latencyP95Ms)}`}
      />
      <Figure
        label="Oldest due delivery"
        value={oldestDueAt ? formatSpan(Date.now() - Date.parse(oldestDueAt)) : 'None'}
        note={isPaused ? 'Sending is paused' : waitNote}
      />
    </SimpleGrid>
  );
}

export function Activity({ scope }: { scope: StatsScope }): ReactNode {
  return (
    <Loaded query={useStats(scope, useSpan())}>
      {(stats) => (
        <>
          <Figures stats={stats} />
          {stats.attempts > 0 && (
            <Suspense fallback={<Skeleton h={226} />}>
              <Charts stats={stats} />
            </Suspense>
          )}
        </>
      )}
    </Loaded>
  );
}

export function ActivityPanel({ scope }: { scope: StatsScope }): ReactNode {
  return (
    <>
      <div>
        <SpanChoice />
      </div>
      <Activity scope={scope} />
    </>
  );
}
