import { CloseButton, TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';

/** How the API shows a stored secret. Given back, it keeps that secret. */
export const MASK = '****';
export const UNCHANGED = 'Unchanged. Type to replace it';

interface Props extends Omit<TextInputProps, 'value' | 'onChange'> {
  value: string;
  onChange: (value: string) => void;
}

/** The mask is never in the input, where it would become part of what is typed. Emptied, it keeps the stored secret. */
export function SecretField({ value, onChange, ...props }: Props): ReactNode {
  const [isStored, setStored] = useState(value === MASK);
  const canRemove = isStored && !props.withAsterisk;
  function remove(): void {
    setStored(false);
    onChange('');
  }
  return (
    <TextInput
      {...props}
      type="password"
      autoComplete="new-password"
      placeholder={isStored ? UNCHANGED : undefined}
      value={value === MASK ? '' : value}
      onChange={({ target }) => onChange(target.value || (isStored ? MASK : ''))}
      rightSection={canRemove && <CloseButton size="sm" aria-label="Remove the stored secret" onClick={remove} />}
    />
  );
}
