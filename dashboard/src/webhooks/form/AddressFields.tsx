import { Anchor, NativeSelect, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql } from '../../api/graphql.ts';
import { useRead } from '../../api/reading.ts';
import { Properties } from '../../policies/form/Field.tsx';
import type { Values } from '../../policies/form/schema.ts';
import { POLL } from '../rules.ts';
import type { FormProps } from './draft.ts';

const DestinationModules = graphql(`
  query DestinationModules {
    destinationModules {
      name
      description
      optionsSchema
    }
  }
`);

/** The URL, or a destination with the fields that its module describes. */
export function AddressFields({ form, rules }: FormProps): ReactNode {
  const { use, options } = form.values;
  const modules = useRead(DestinationModules, {}).data?.destinationModules;
  const [isChoosing, setChoosing] = useState(use !== '');
  const module = modules?.find(({ name }) => name === use);
  const before = form.getInitialValues();
  // The operator may have given the webhook a kind that this key cannot choose.
  const names = [...new Set([...(modules ?? []).map(({ name }) => name), before.use])].filter(Boolean);
  // A webhook cannot be changed to or from polling.
  if (before.use === POLL) return null;
  const choices = before.use || before.url ? names.filter((name) => name !== POLL) : names;
  return (
    <>
      {isChoosing && (
        <NativeSelect
          label="Send to"
          description={modules && use && !module ? 'Only the operator can change its options.' : module?.description}
          data={[{ value: '', label: 'An HTTP endpoint' }, ...choices]}
          autoFocus={!before.use}
          {...form.getInputProps('use')}
        />
      )}
      {!use && (
        <TextInput
          label="URL"
          description={rules.httpsOnly && 'It must start with https://. This service does not send over plain http.'}
          placeholder="https://example.com/webhooks"
          required
          data-autofocus
          {...form.getInputProps('url')}
        />
      )}
      {!isChoosing && choices.length > 0 && (
        <Anchor component="button" type="button" size="xs" w="fit-content" mt={-6} onClick={() => setChoosing(true)}>
          Choose another kind of destination
        </Anchor>
      )}
      {module && (
        <Properties
          key={use}
          name="options"
          path="destination.options"
          schema={JSON.parse(module.optionsSchema)}
          value={options[use]}
          onChange={(values) => form.setFieldValue('options', { ...options, [use]: values as Values })}
        />
      )}
    </>
  );
}
