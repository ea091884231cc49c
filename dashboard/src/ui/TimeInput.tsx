import { Group, TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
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

/** Shows local time, and gives UTC. A date with no time stands for the start of that day. */
export function TimeInput({ value, onChange, ...props }: Props): ReactNode {
  // The browser's own input for both would give nothing at all until both are filled in.
  const [[date = '', time = ''], setParts] = useState(() => (value ? localText(value).split('T') : []));
  function edit(newDate: string, newTime: string): void {
    setParts([newDate, newTime]);
    onChange(newDate ? timeOf(`${newDate}T${newTime || '00:00'}`) : undefined);
  }
  return (
    <TextInput
      {...props}
      type="date"
      max="9999-12-31"
      value={date}
      onChange={({ target }) => edit(target.value, time)}
      styles={{ wrapper: { flex: 1 } }}
      inputContainer={(dateInput) => (
        <Group gap={6} wrap="nowrap" align="flex-end">
          {dateInput}
          <TextInput
            type="time"
            size={props.size}
            aria-label="Time of day"
            value={time}
            onChange={({ target }) => edit(date, target.value)}
          />
        </Group>
      )}
    />
  );
}
