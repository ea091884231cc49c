import { Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm } from '../ui/dialogs.tsx';

const Erase = graphql(`
  mutation EraseTenant($id: ID!) {
    eraseTenant(id: $id) {
      id
    }
  }
`);

export function EraseTenant({ id }: { id: string }): ReactNode {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useInputState('');
  async function erase(): Promise<string> {
    await request(Erase, { id });
    navigate('/tenants');
    return 'The tenant is being erased';
  }
  return (
    <DialogForm action="Erase tenant" onSubmit={erase} isDangerous isDisabled={typed.trim() !== id}>
      <Text>
        Its keys and webhooks stop at once, and all its events and deliveries are removed. This cannot be undone.
      </Text>
      <TextInput label={`Type ${id} to confirm`} data-autofocus value={typed} onChange={setTyped} />
    </DialogForm>
  );
}
