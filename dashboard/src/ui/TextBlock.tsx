import { Group, Paper, Switch, Text } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import { indentJson } from '../text/indent.ts';
import { Copy } from './Copy.tsx';

interface Props {
  label: string;
  text: string;
  startsIndented?: boolean;
}

/** Text exactly as it is. JSON can be indented for reading, but is always copied unchanged. */
export function TextBlock({ label, text, startsIndented = false }: Props): ReactNode {
  const [isIndented, setIndented] = useState(startsIndented);
  const indented = useMemo(() => indentJson(text), [text]);
  return (
    <Paper className="text-block" role="group" aria-label={label}>
      <Group gap="sm" px="sm" py={4} wrap="nowrap">
        <Text size="xs" fw={500} c="dimmed" flex={1}>
          {label}
        </Text>
        {indented !== null && indented !== text && (
          <Switch size="xs" label="Indent" checked={isIndented} onChange={() => setIndented(!isIndented)} />
        )}
        <Copy text={text} label={`Copy ${label.toLowerCase()}`} />
      </Group>
      <pre tabIndex={0}>{(isIndented && indented) || text}</pre>
    </Paper>
  );
}
