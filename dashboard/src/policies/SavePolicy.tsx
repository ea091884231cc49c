import { Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm, type Consent } from '../ui/dialogs.tsx';
import { Diff } from './Diff.tsx';
import { rethrowInWords } from './edit.ts';
import type { Policy } from './policy.ts';

const Save = graphql(`
  mutation SavePolicy($name: String!, $definition: JSONText!, $expectedVersion: Int, $confirmDeletion: Boolean) {
    savePolicy(
      name: $name
      definition: $definition
      expectedVersion: $expectedVersion
      confirmDeletion: $confirmDeletion
    ) {
      name
      version
    }
  }
`);

interface Props {
  /** The version that was edited. Left out for a new policy. */
  over?: Policy;
  definition: string;
  onSaved: (name: string) => Promise<void>;
}

export function SavePolicy({ over, definition, onSaved }: Props): ReactNode {
  const [name, setName] = useInputState(over?.name ?? '');
  async function save(consent: Consent): Promise<string> {
    const variables = { name, definition, expectedVersion: over?.version ?? 0, ...consent };
    const { savePolicy } = await request(Save, variables).catch(rethrowInWords);
    await onSaved(savePolicy.name);
    return `Saved as version ${savePolicy.version}`;
  }
  return (
    <DialogForm action="Save" onSubmit={save}>
      {!over && <TextInput label="Name" required data-autofocus value={name} onChange={setName} />}
      <Diff before={over?.written ?? '{}'} after={definition} />
      <Text c="dimmed" size="sm">
        {over
          ? 'It applies from the next decision on, also to policies that extend it.'
          : 'It does nothing until you assign it.'}
      </Text>
    </DialogForm>
  );
}
