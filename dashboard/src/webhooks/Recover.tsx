import { Alert, Checkbox, SimpleGrid, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { countOf } from '../text/format.ts';
import { parseNumber } from '../text/numbers.ts';
import { numberProblem } from '../ui/editing.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { timeAgo, TimeInput } from '../ui/TimeInput.tsx';
import { EnablingForm } from './enabling.tsx';
import type { Webhook } from './webhook.ts';

const Preview = graphql(`
  query RecoveryPreview($input: RecoverInput!) {
    recoveryPreview(input: $input) {
      total
      isEstimate
    }
  }
`);

const Start = graphql(`
  mutation Recover($input: RecoverInput!) {
    recover(input: $input) {
      id
    }
  }
`);

const DAY_MS = 86_400_000;
const TYPING_MS = 300;

/** A day before the trouble began, since the first delivery that failed was published before it. */
function likelyStart({ failingSince, disabledAt }: Webhook): string {
  return new Date(Date.parse(failingSince ?? disabledAt ?? timeAgo('0s')) - DAY_MS).toISOString();
}

export function Recover({ webhook }: { webhook: Webhook }): ReactNode {
  const { values, getInputProps: field } = useForm({
    initialValues: { since: likelyStart(webhook), until: undefined, ratePerSecond: '', backfill: false },
  });
  const [settled] = useDebouncedValue(values, TYPING_MS);
  const input = { ...settled, webhookId: webhook.id, ratePerSecond: parseNumber(settled.ratePerSecond) };
  const preview = useRead(Preview, { input }, { isEnabled: Boolean(input.since) });
  return (
    <EnablingForm
      webhookId={webhook.id}
      action="Recover"
      isDisabled={settled !== values || !preview.data || numberProblem(values.ratePerSecond) !== undefined}
      onSubmit={async () => void (await request(Start, { input }))}
    >
      <Text c="dimmed">
        Sends all that the webhook has not received: failed, waiting or never queued.
        {webhook.filter && ' Its filter, as it is now, is asked again.'}
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TimeInput label="Published since" required {...field('since')} />
        <TimeInput label="And before" {...field('until')} />
      </SimpleGrid>
      <NumberField
        label="Events a second"
        placeholder="As fast as the receiver takes them"
        {...field('ratePerSecond')}
      />
      <Checkbox label="Include events from before the webhook was added" {...field('backfill', { type: 'checkbox' })} />
      {input.since && (
        <Loaded query={preview}>
          {({ recoveryPreview: { total, isEstimate } }) => (
            <Alert role="status">
              {isEstimate && 'About '}
              {countOf(total, 'event')} would be sent.
            </Alert>
          )}
        </Loaded>
      )}
    </EnablingForm>
  );
}
