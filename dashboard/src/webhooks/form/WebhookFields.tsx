import { Checkbox, NativeSelect, SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useEventTypes } from '../../events/event-types.ts';
import { PolicySelect } from '../../policies/PolicySelect.tsx';
import { Fold } from '../Fold.tsx';
import { JsonArea } from '../../ui/JsonArea.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import { useMaySet } from '../rules.ts';
import { AddressFields } from './AddressFields.tsx';
import { AuthenticationFields } from './AuthenticationFields.tsx';
import { BodyFields } from './BodyFields.tsx';
import type { FormProps } from './draft.ts';
import { HeaderFields } from './HeaderFields.tsx';

interface Props extends FormProps {
  /** More fields about the signature. */
  signing?: ReactNode;
  /** More fields for the part that starts folded. */
  children?: ReactNode;
}

function FlowFields({ form, rules: { defaults } }: FormProps): ReactNode {
  const maySet = useMaySet(form.values.use);
  /** Emptying a limit restores the operator's default, but one that was empty before stays so. */
  function limit(name: 'maxConcurrency' | 'ratePerSecond', none: string): object {
    const hasDefault = defaults[name] !== null && form.getInitialValues()[name] !== '';
    return { placeholder: hasDefault ? `Default: ${defaults[name]}` : none, ...form.getInputProps(name) };
  }
  return (
    <>
      {(maySet('maxConcurrency') || maySet('ratePerSecond')) && (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          {maySet('maxConcurrency') && <NumberField label="Requests at once" {...limit('maxConcurrency', 'Default')} />}
          {maySet('ratePerSecond') && <NumberField label="Requests a second" {...limit('ratePerSecond', 'No limit')} />}
        </SimpleGrid>
      )}
      {maySet('ordered') && (
        <Checkbox
          label="Deliver in order"
          description="An event waits for earlier ones with the same ordering key."
          {...form.getInputProps('ordered', { type: 'checkbox' })}
        />
      )}
    </>
  );
}

/** A field that the operator has locked is shown only to an admin. */
export function WebhookFields({ signing, children, ...props }: Props): ReactNode {
  const { form, rules } = props;
  const maySet = useMaySet(form.values.use);
  const eventTypes = useEventTypes();
  const field = form.getInputProps;
  // A webhook's signer may since have left the config file.
  const signers = [...new Set([...rules.signers, form.getInitialValues().signer])].filter(Boolean);
  return (
    <>
      <AddressFields {...props} />
      {maySet('description') && <TextInput label="Description" {...field('description')} />}
      {maySet('subscribedEvents') && (
        <TagsInput
          label="Events"
          description="Types, or patterns such as invoice.*. Leave it empty for all events."
          data={eventTypes.map(({ name }) => name)}
          renderOption={({ option: { value } }) =>
            eventTypes.some(({ name, deprecated }) => deprecated && name === value) ? `${value} (deprecated)` : value
          }
          splitChars={[',', ' ']}
          {...field('subscribedEvents')}
        />
      )}
      {maySet('notifyEmails') && (
        <TagsInput
          label="Emails for notices"
          description="Told when this webhook is failing or has been disabled."
          splitChars={[',', ' ', ';']}
          {...field('notifyEmails')}
        />
      )}
      <Fold title="More settings">
        {maySet('policy') && <PolicySelect label="Policy" none="Inherited" {...field('policy')} />}
        {maySet('channels') && (
          <TagsInput
            label="Channels"
            description="With any, it gets only events that share one."
            {...field('channels')}
          />
        )}
        {maySet('filter') && (
          <TextInput
            label="Filter"
            description="A CEL condition that an event must also meet. If it cannot decide, the delivery fails unsent."
            placeholder="payload.total > 100"
            {...field('filter')}
          />
        )}
        <FlowFields {...props} />
        {maySet('headers') && <HeaderFields form={form} />}
        {children}
        <AuthenticationFields {...props} />
        <BodyFields {...props} />
        <Fold title="Signing">
          {maySet('signer') && (
            <NativeSelect
              label="Signer"
              description="Adds another service's signature headers beside the standard ones."
              data={[{ value: '', label: 'None' }, ...signers]}
              {...field('signer')}
            />
          )}
          {signing}
        </Fold>
        <Fold title="Your own id and data">
          {maySet('uid') && <TextInput label="Uid" description="Your own id for this webhook." {...field('uid')} />}
          {maySet('metadata') && (
            <JsonArea label="Metadata" description="JSON. It is never sent." minRows={2} {...field('metadata')} />
          )}
        </Fold>
      </Fold>
    </>
  );
}
