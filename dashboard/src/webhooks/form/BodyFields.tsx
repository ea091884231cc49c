import { Input, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Fold } from '../Fold.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import { useMaySet } from '../rules.ts';
import { hasEnvelope, type EnvelopeNames, type FormProps } from './draft.ts';
import { TransformFields } from './TransformFields.tsx';

const FORMATS = [
  { value: 'ENVELOPE', label: 'Envelope: id, type, time and payload' },
  { value: 'RAW', label: 'Raw: the payload alone' },
  { value: 'BATCH', label: 'Batch: an array of envelopes' },
  { value: 'CLOUDEVENTS', label: 'CloudEvents: a structured CloudEvent' },
];

const ENVELOPE_LABELS: EnvelopeNames = { id: 'Id as', type: 'Type as', timestamp: 'Time as', data: 'Payload as' };

export function BodyFields({ form, rules, tenantId }: FormProps): ReactNode {
  const maySet = useMaySet(form.values.use);
  const { format, transform } = form.values;
  const field = form.getInputProps;
  return (
    <Fold title="Body">
      {maySet('format') && !transform && <NativeSelect label="Format" data={FORMATS} {...field('format')} />}
      {maySet('batchSize') && !transform && format === 'BATCH' && (
        <NumberField
          label="Events in a batch"
          placeholder={`Default: ${rules.defaults.batchSize}`}
          {...field('batchSize')}
        />
      )}
      {maySet('envelope') && hasEnvelope(form.values) && (
        <Input.Wrapper
          label="The envelope's names"
          labelElement="div"
          description="An empty one leaves that field out."
        >
          <SimpleGrid cols={{ base: 2, xs: 4 }} spacing="xs" mt={4}>
            {Object.entries(ENVELOPE_LABELS).map(([name, label]) => (
              <TextInput
                key={name}
                size="xs"
                label={label}
                withAsterisk={name === 'data'}
                {...field(`envelope.${name}`)}
              />
            ))}
          </SimpleGrid>
        </Input.Wrapper>
      )}
      {maySet('transform') && <TransformFields form={form} tenantId={tenantId} />}
    </Fold>
  );
}
