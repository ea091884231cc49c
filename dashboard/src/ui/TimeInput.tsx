import { TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { parseDuration } from '../../../src/base/duration.ts';

export function timeAgo(span: string): string {
  return new Date(Date.now() - parseDuration(span)).toISOString();
}

/** Undefined for text that is no time, as a URL may hold. */
export function timeOf(text: string | undefined): string | undefined {
  return new Date(text ?? NaN).toJSON() ?? undefined;
}

function localText(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

interface Props extends Omit<TextInputProps, 'value' | 'onChange'> {
  value?: string;
  onChange: (time: string | undefined) => void;
}

/** Shows local time, and gives UTC. */
export function TimeInput({ value, onChange, ...props }: Props): ReactNode {
  return (
    <TextInput
      {...props}
      type="datetime-local"
      max="9999-12-31T23:59"
      defaultValue={value && localText(value)}
      onChange={(event) => onChange(timeOf(event.target.value))}
    />
  );
}
