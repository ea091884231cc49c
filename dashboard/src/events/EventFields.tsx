import { Autocomplete, Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { JsonArea } from '../ui/JsonArea.tsx';
import { useEventTypes } from './event-types.ts';

export interface EventDraft {
  type: string;
  payload: string;
}

/** Choosing a type from the catalogue fills in its example, unless a payload has been typed. */
export function EventFields({
  value,
  onChange,
}: {
  value: EventDraft;
  onChange: (event: EventDraft) => void;
}): ReactNode {
  const types = useEventTypes();
  const [isTyped, setTyped] = useState(false);
  const exampleOf = (type: string): string => types.find(({ name }) => name === type)?.example ?? value.payload;
  function edit(payload: string): void {
    setTyped(payload.trim() !== '');
    onChange({ ...value, payload });
  }
  function fillInExample(): void {
    setTyped(false);
    onChange({ ...value, payload: exampleOf(value.type) });
  }
  return (
    <>
      <Autocomplete
        label="Event type"
        name="type"
        required
        data={types.map(({ name }) => name)}
        value={value.type}
        onChange={(type) => onChange({ type, payload: isTyped ? value.payload : exampleOf(type) })}
      />
      <JsonArea label="Payload" required value={value.payload} onChange={({ target }) => edit(target.value)} />
      {exampleOf(value.type) !== value.payload && (
        <Button w="fit-content" onClick={fillInExample}>
          Replace with this type's example
        </Button>
      )}
    </>
  );
}
