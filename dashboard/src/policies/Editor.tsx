import { Box, Button, Grid, Group, SegmentedControl, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { JsonArea } from '../ui/JsonArea.tsx';
import { PolicyForm } from './form/PolicyForm.tsx';
import { isValues, parsed, type Values } from './form/schema.ts';
import type { DraftInput, Policy } from './policy.ts';
import { SchedulePlot } from './SchedulePlot.tsx';
import { keepUnused } from './unused.ts';

interface Props {
  draft: DraftInput;
  policies: Policy[];
  unused?: Values;
  onChange: (definition: string, unused?: Values) => void;
  /** Given while there are edits. */
  onSave?: () => void;
}

export function Editor({ draft, policies, unused, onChange, onSave }: Props): ReactNode {
  const [view, setView] = useState('Form');
  const written = parsed(draft.definition);
  const isForm = view === 'Form' && isValues(written);
  function change(before: Values, after: Values): void {
    const next = keepUnused(before, after, unused);
    onChange(JSON.stringify(next.written, null, 2), next.unused);
  }
  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, md: 7 }}>
        <SegmentedControl
          size="xs"
          mb="xs"
          aria-label="View"
          data={['Form', 'JSON']}
          disabled={!isValues(written)}
          value={isForm ? 'Form' : 'JSON'}
          onChange={setView}
        />
        {isForm ? (
          <PolicyForm written={written} policies={policies} onChange={(next) => change(written, next)} />
        ) : (
          <JsonArea
            aria-label="Definition"
            minRows={16}
            maxRows={60}
            value={draft.definition}
            onChange={({ target }) => (setView('JSON'), onChange(target.value, unused))}
          />
        )}
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Box pos="sticky" top={68}>
          <Group h={32} mb="xs" gap="sm" justify="flex-end">
            {onSave && (
              <>
                <Text c="dimmed" size="sm">
                  Edited
                </Text>
                <Button onClick={onSave}>Save edits</Button>
              </>
            )}
          </Group>
          {/* Drawn anew with each view, since its error goes beside a field of that view. */}
          <SchedulePlot key={String(isForm)} draft={draft} />
        </Box>
      </Grid.Col>
    </Grid>
  );
}
