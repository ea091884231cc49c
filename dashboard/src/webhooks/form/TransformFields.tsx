import { NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { JsonArea } from '../../ui/JsonArea.tsx';
import { useReadyTransforms } from '../transforms.ts';
import type { FormProps } from './draft.ts';
import { TransformPreview } from './TransformPreview.tsx';

const OWN = 'own';
const FIRST_EXPRESSION = '{"type": event.type, "data": payload}';

export function TransformFields({ form, tenantId }: Pick<FormProps, 'form' | 'tenantId'>): ReactNode {
  const { transform } = form.values;
  const ready = useReadyTransforms();
  // What was last typed outlasts a look at the ready ones, and keeps the editor open while it is empty.
  const [typed, setTyped] = useState<string>();
  const [isTyping, setTyping] = useState(false);
  const chosen = ready.find((each) => each.transform.trim() === transform.trim());
  const choice = chosen?.name ?? (transform || isTyping ? OWN : '');

  function choose(name: string): void {
    if (choice === OWN) setTyped(transform);
    setTyping(name === OWN);
    const text = name === OWN ? typed || FIRST_EXPRESSION : ready.find((each) => each.name === name)?.transform;
    form.setFieldValue('transform', text ?? '');
  }
  return (
    <>
      <NativeSelect
        label="Transform to"
        description={chosen?.description ?? 'Sends another body, such as a chat message, in place of the format.'}
        data={[
          { value: '', label: 'None' },
          ...ready.map(({ name, title }) => ({ value: name, label: `${title} message` })),
          { value: OWN, label: 'Your own expression' },
        ]}
        value={choice}
        onChange={({ target }) => choose(target.value)}
      />
      {choice && (
        <>
          <JsonArea
            label="Expression"
            description="CEL, over payload and event. Its value is sent as JSON."
            minRows={3}
            maxRows={10}
            {...form.getInputProps('transform')}
            onInput={() => setTyping(true)}
          />
          <TransformPreview transform={transform} tenantId={tenantId} />
        </>
      )}
    </>
  );
}
