import { Alert, NativeSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql } from '../../api/graphql.ts';
import { useRead } from '../../api/reading.ts';
import { useEventTypes } from '../../events/event-types.ts';
import { useNarrowing } from '../../portal/narrowing.ts';
import { formatTime } from '../../text/format.ts';
import { JsonArea } from '../../ui/JsonArea.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';

const RecentEvents = graphql(`
  query RecentEvents($tenantId: ID) {
    events(filter: { tenantId: $tenantId }, first: 10) {
      nodes {
        id
        type
        createdAt
      }
    }
  }
`);

const SamplePayload = graphql(`
  query SamplePayload($id: ID!) {
    event(id: $id) {
      payload
    }
  }
`);

const TestTransform = graphql(`
  query TestTransform($transform: String!, $type: String!, $payload: JSONText!) {
    testTransform(transform: $transform, type: $type, payload: $payload) {
      body
      error
    }
  }
`);

const TYPING_PAUSE_MS = 250;

/** An event to try. A recent one has its id as `value`, and its payload is read only once it is chosen. */
interface Sample {
  value: string;
  label: string;
  type: string;
  payload?: string;
}

const TEST_EVENT: Sample = { value: '', label: 'A test event', type: 'hookwright.test', payload: '{"test":true}' };

function useSamples(tenantId?: string): Sample[] {
  const examples = useEventTypes().flatMap(({ name, example }) =>
    example ? [{ value: `example ${name}`, label: `Example of ${name}`, type: name, payload: example }] : [],
  );
  const { data } = useRead(RecentEvents, { tenantId }, { isEnabled: useNarrowing().shows('EVENTS') });
  const recent = (data?.events.nodes ?? []).map(({ id, type, createdAt }) => ({
    value: id,
    label: `${type}, published ${formatTime(createdAt)}`,
    type,
  }));
  return [...recent, ...examples, TEST_EVENT];
}

function Result(props: { transform: string; type: string; payload: string }): ReactNode {
  // As one text, so that a new type is never tried with the payload of the last.
  const [settled] = useDebouncedValue(JSON.stringify(props), TYPING_PAUSE_MS);
  const { data, error } = useRead(TestTransform, JSON.parse(settled) as typeof props, { keepsLast: true });
  const problem = error?.message ?? data?.testTransform.error;
  if (problem) {
    return (
      <Alert color="orange" role="status" title="Nothing would be sent">
        {problem}
      </Alert>
    );
  }
  return data?.testTransform.body && <TextBlock label="Preview" text={data.testTransform.body} startsIndented />;
}

/** The body that the server makes of a sample event, as the transform or the sample is typed. */
export function TransformPreview({ transform, tenantId }: { transform: string; tenantId?: string }): ReactNode {
  const samples = useSamples(tenantId);
  const [chosen, setChosen] = useState<Sample>();
  const sample = chosen ?? samples[0]!;
  const stored = useRead(SamplePayload, { id: sample.value }, { isEnabled: sample.payload === undefined });
  const payload = sample.payload ?? stored.data?.event?.payload;
  return (
    <>
      <NativeSelect
        label="Try it on"
        data={(samples.some(({ value }) => value === sample.value) ? samples : [sample, ...samples]).map(
          ({ value, label }) => ({ value, label }),
        )}
        value={sample.value}
        onChange={({ target }) => setChosen(samples.find(({ value }) => value === target.value))}
      />
      <JsonArea
        aria-label="Sample payload"
        minRows={1}
        maxRows={6}
        value={payload ?? ''}
        error={stored.error?.message}
        onChange={({ target }) => setChosen({ ...sample, payload: target.value })}
      />
      {transform.trim() && payload && <Result transform={transform} type={sample.type} payload={payload} />}
    </>
  );
}
