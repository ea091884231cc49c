import { BarChart } from '@mantine/charts';
import { ScrollArea, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue, useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { formatSpan, NONE } from '../text/format.ts';
import { CHART, ChartCard } from '../ui/ChartCard.tsx';
import { DataTable } from '../ui/DataTable.tsx';
import { textOrNull } from '../ui/editing.ts';
import { Problem } from '../ui/Problem.tsx';
import type { DraftInput } from './policy.ts';
import { scheduleInWords } from './schedule.ts';

const DraftSchedule = graphql(`
  query DraftSchedule($name: String, $definition: JSONText!, $eventType: String) {
    draftPolicy(name: $name, definition: $definition) {
      schedule(eventType: $eventType) {
        number
        delaySeconds
        elapsedSeconds
      }
    }
  }
`);

const TYPING_MS = 250;
/** Waits run from seconds to days, so the axis is logarithmic. */
const TICK_SECONDS = [0, 10, 60, 600, 3600, 6 * 3600, 86_400, 7 * 86_400, 30 * 86_400];

const spanOf = (seconds: number): string => formatSpan(seconds * 1000);
const spanOfHeight = (height: number): string => spanOf(Math.expm1(height));

/** While the draft has a mistake, the last schedule that worked stays. The mistake is shown beside its field. */
export function SchedulePlot({ draft }: { draft: DraftInput }): ReactNode {
  const [typed, setTyped] = useInputState('');
  const [eventType] = useDebouncedValue(textOrNull(typed), TYPING_MS);
  const [definition] = useDebouncedValue(draft.definition, TYPING_MS);
  const { data, error } = useRead(DraftSchedule, { name: draft.name, definition, eventType });
  const [schedule, setSchedule] = useState(data?.draftPolicy.schedule);
  if (data && data.draftPolicy.schedule !== schedule) setSchedule(data.draftPolicy.schedule);

  const longest = Math.max(1, ...(schedule ?? []).map(({ delaySeconds }) => delaySeconds));
  const ticks = TICK_SECONDS.filter((_, index) => index === 0 || TICK_SECONDS[index - 1]! < longest).map(Math.log1p);
  return (
    <Stack gap="sm" role="region" aria-label="Schedule">
      <Problem error={error} />
      {error && <Text size="sm">The schedule is drawn again once the mistake is corrected.</Text>}
      {schedule && (
        <Stack gap="sm" opacity={error ? 0.4 : 1} inert={error !== null}>
          <ChartCard
            title={scheduleInWords(schedule)}
            series={[{ label: 'Wait before the attempt', color: 'indigo.4' }]}
          >
            <BarChart
              {...CHART}
              h={200}
              data={schedule.map(({ number, delaySeconds }) => ({ number, height: Math.log1p(delaySeconds) }))}
              dataKey="number"
              series={[{ name: 'height', label: 'Wait', color: 'indigo.4' }]}
              valueFormatter={spanOfHeight}
              maxBarWidth={32}
              yAxisProps={{ ticks, domain: [0, ticks.at(-1)!], interval: 0, tickFormatter: spanOfHeight, width: 40 }}
            />
          </ChartCard>
          <ScrollArea.Autosize mah={400} viewportProps={{ tabIndex: 0 }}>
            <DataTable
              rows={schedule}
              columns={[
                { title: 'Attempt', cell: ({ number }) => number },
                { title: 'Wait', cell: ({ number, delaySeconds }) => (number > 1 ? spanOf(delaySeconds) : NONE) },
                { title: 'Since the first', cell: ({ elapsedSeconds }) => spanOf(elapsedSeconds) },
              ]}
            />
          </ScrollArea.Autosize>
        </Stack>
      )}
      {definition.includes('"match"') && (
        <TextInput size="xs" name="eventType" label="Plot for this event type" value={typed} onChange={setTyped} />
      )}
    </Stack>
  );
}
