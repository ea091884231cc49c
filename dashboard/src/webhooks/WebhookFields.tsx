import { Checkbox, NativeSelect, SimpleGrid, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { useEventTypes } from '../events/event-types.ts';
import { PolicySelect } from '../policies/PolicySelect.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import type { Draft } from './draft.ts';
import { HeaderFields } from './HeaderFields.tsx';

const FORMATS = [
  { value: 'ENVELOPE', label: 'Envelope: id, type, time and payload' },
  { value: 'RAW', label: 'Raw: the payload alone' },
  { value: 'BATCH', label: 'Batch: an array of envelopes' },
  { value: 'CLOUDEVENTS', label: 'CloudEvents: a structured CloudEvent' },
];

interface Props {
  form: UseFormReturnType<Draft>;
  /** More fields for the part that starts folded. */
  children?: ReactNode;
}

export function WebhookFields({ form, children }: Props): ReactNode {
  const { isAdmin } = useAccess();
  const field = form.getInputProps;
  return (
    <>
      <TextInput label="URL" placeholder="https://example.com/webhooks" required data-autofocus {...field('url')} />
      <TextInput label="Description" {...field('description')} />
      <TagsInput
        label="Events"
        description="Types, or patterns such as invoice.*. Leave it empty for all events."
        data={useEventTypes().map(({ name }) => name)}
        splitChars={[',', ' ']}
        {...field('subscribedEvents')}
      />
      <TagsInput
        label="Emails for notices"
        description="Told when this webhook is failing or has been disabled."
        splitChars={[',', ' ', ';']}
        {...field('notifyEmails')}
      />
      <details>
        <Text component="summary" fw={500} size="sm">
          More settings
        </Text>
        <Stack gap="sm" mt="sm">
          <PolicySelect label="Policy" none="Inherited" {...field('policy')} />
          <TextInput
            label="Filter"
            description="A CEL condition that an event must also meet. If it cannot decide, the delivery fails unsent."
            placeholder="payload.total > 100"
            {...field('filter')}
          />
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            <NumberField label="Requests at once" placeholder="Default" {...field('maxConcurrency')} />
            <NumberField label="Requests a second" placeholder="No limit" {...field('ratePerSecond')} />
            <NativeSelect label="Body" data={FORMATS} {...field('format')} />
            {form.values.format === 'BATCH' && (
              <NumberField label="Events in a batch" placeholder="100" {...field('batchSize')} />
            )}
          </SimpleGrid>
          <Checkbox
            label="Deliver in order"
            description="An event waits for earlier ones with the same ordering key."
            {...field('ordered', { type: 'checkbox' })}
          />
          <HeaderFields form={form} />
          {isAdmin && (
            <TextInput
              label="Signer"
              description="svix, stripe, github, shopify, slack, or one from the config file."
              {...field('signer')}
            />
          )}
          {children}
        </Stack>
      </details>
    </>
  );
}
