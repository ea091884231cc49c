import { Button, CloseButton, Group, Input, Stack, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { UNCHANGED } from '../../policies/form/SecretField.tsx';
import type { Draft } from './draft.ts';

export function HeaderFields({ form }: { form: UseFormReturnType<Draft> }): ReactNode {
  return (
    <Input.Wrapper
      label="Headers"
      labelElement="div"
      description="Sent with every request. Values are never shown again."
    >
      <Stack gap={6} mt={6}>
        {form.values.headers.map(({ isStored }, index) => (
          <Group key={index} gap={6} wrap="nowrap">
            <TextInput
              flex={1}
              aria-label="Header name"
              placeholder="Name"
              readOnly={isStored}
              {...form.getInputProps(`headers.${index}.name`)}
            />
            <TextInput
              flex={1}
              aria-label="Header value"
              placeholder={isStored ? UNCHANGED : 'Value'}
              autoComplete="off"
              {...form.getInputProps(`headers.${index}.value`)}
            />
            <CloseButton aria-label="Remove header" onClick={() => form.removeListItem('headers', index)} />
          </Group>
        ))}
        <Button w="fit-content" onClick={() => form.insertListItem('headers', { name: '', value: '' })}>
          Add header
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
