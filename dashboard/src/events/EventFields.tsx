import { Autocomplete } from '@mantine/core';
import type { ReactNode } from 'react';
import { JsonArea } from '../ui/JsonArea.tsx';
import { useEventTypes } from './event-types.ts';

export interface EventDraft {
  type: string;
  payload: string;
}

/** Choosing a type from the catalogue fills in its example. */
export function EventFields({
  value,
  onChange,
}: {
  value: EventDraft;
  onChange: (event: EventDraft) => void;
}): ReactNode {
  const types = useEventTypes();
  const exampleOf = (type: string): string => types.find(({ name }) => name === type)?.example ?? value.payload;
  return (
    <>
      <Autocomplete
        label="Event type"
        required
        data={types.map(({ name }) => name)}
        value={value.type}
        onChange={(type) => onChange({ type, payload: exampleOf(type) })}
      />
      <JsonArea
        label="Payload"
        required
        value={value.payload}
        onChange={({ target }) => onChange({ ...value, payload: target.value })}
      />
    </>
  );
}
