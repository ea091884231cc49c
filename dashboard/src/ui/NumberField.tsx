import { TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { numberProblem } from './editing.ts';

/** Holds text, for `numberOrNull` to read. An input that filters keys would turn "1,000" or "1k" into another number. */
export function NumberField({ value = '', ...props }: TextInputProps): ReactNode {
  return <TextInput {...props} inputMode="decimal" value={value} error={numberProblem(String(value))} />;
}
