import { Alert, Button, Group, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { countOf, formatCount, formatSpan } from '../text/format.ts';
import { DataTable } from '../ui/DataTable.tsx';
import { textOrNull } from '../ui/editing.ts';
import { Facts } from '../ui/Facts.tsx';
import { useKept } from '../ui/kept.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { HttpStatus, Status } from '../ui/Status.tsx';
import { awayFromRules } from './edit.ts';
import type { DraftInput } from './policy.ts';

const Simulate = graphql(`
  query Simulate($input: SimulatePolicyInput!) {
    simulatePolicy(input: $input) {
      isTruncated
      isCutShort
      disabledAtMs
      totals {
        events
        attempts
        notices
        delivered
      }
      faults {
        module
        message
      }
      timeline {
        elapsedMs
        kind
        event
        message
        attempt {
          status
        }
      }
    }
  }
`);

/** Lines a button up with the inputs beside it. Their ends would not do, since an error may come below one. */
export const LABEL_HEIGHT = 21;

const FIRST = { script: '500 for 2 hours, then 200', eventEvery: '', eventType: '' };

export function Faults({ faults }: { faults: { module: string; message: string }[] }): ReactNode {
  return faults.map(({ module, message }) => (
    <Alert key={module} color="red" title={`The module ${module} failed`}>
      {message}
    </Alert>
  ));
}

export function Simulation({ draft }: { draft: DraftInput }): ReactNode {
  const [initialValues, keep] = useKept('simulation', FIRST);
  const form = useForm({ initialValues, onValuesChange: keep });
  const [{ script, eventEvery, eventType }, run] = useState(form.values);
  const input = { ...draft, script, eventEvery: textOrNull(eventEvery), eventType: textOrNull(eventType) };
  const query = useRead(Simulate, { input });
  return (
    <>
      <Text c="dimmed">Plays a made-up receiver against the policy, with your unsaved edits. Nothing is sent.</Text>
      <form onSubmit={form.onSubmit(run)}>
        <Group align="flex-start" gap="xs">
          <TextInput size="xs" flex="3 1 260px" label="The receiver answers" {...form.getInputProps('script')} />
          <TextInput
            size="xs"
            flex="1 1 120px"
            label="An event every"
            placeholder="Just one"
            {...form.getInputProps('eventEvery')}
          />
          <TextInput
            size="xs"
            flex="1 1 120px"
            label="Event type"
            placeholder="Any"
            {...form.getInputProps('eventType')}
          />
          <Button type="submit" mt={LABEL_HEIGHT}>
            Simulate
          </Button>
        </Group>
      </form>
      <Loaded query={{ data: query.data, error: awayFromRules(query.error) }}>
        {({ simulatePolicy: { totals, timeline, faults, disabledAtMs, isTruncated, isCutShort } }) => (
          <>
            <Faults faults={faults} />
            <Facts
              of={{
                Delivered: `${formatCount(totals.delivered)} of ${countOf(totals.events, 'event')}`,
                Attempts: formatCount(totals.attempts),
                Notices: formatCount(totals.notices),
                'Webhook disabled': disabledAtMs === null ? 'No' : `After ${formatSpan(disabledAtMs)}`,
              }}
            />
            {isCutShort && <Alert color="orange">The run reached its limit before its end. Try fewer events.</Alert>}
            <DataTable
              rows={timeline}
              columns={[
                { title: 'After', width: 90, cell: ({ elapsedMs }) => formatSpan(elapsedMs) },
                totals.events > 1 && { title: 'Event', width: 70, from: 'sm', cell: ({ event }) => event },
                {
                  title: 'Result',
                  width: 96,
                  cell: ({ kind, attempt }) => (attempt ? <HttpStatus code={attempt.status} /> : <Status of={kind} />),
                },
                { title: 'Decision', wraps: true, cell: ({ message }) => message },
              ]}
            />
            {isTruncated && <Text c="dimmed">Later entries are left out. The totals count them.</Text>}
          </>
        )}
      </Loaded>
    </>
  );
}
