import { Checkbox, Group } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props<Value extends string> {
  label: string;
  of: readonly Value[];
  words: Record<Value, string>;
  value: Value[];
  onChange: (value: Value[]) => void;
}

export function Choices<Value extends string>({ of, words, ...props }: Props<Value>): ReactNode {
  return (
    <Checkbox.Group<Value> {...props}>
      <Group mt={6}>
        {of.map((value) => (
          <Checkbox key={value} value={value} label={words[value]} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}
