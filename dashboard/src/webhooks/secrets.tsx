import { TextInput, type TextInputProps } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm, Handover, openDialog } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { useMaySet } from './rules.ts';

export const Secret = graphql(`
  fragment Secret on WebhookWithSecret {
    secret
    webhook {
      id
      publicKey
    }
  }
`);

export type WithSecret = ResultOf<typeof Secret>;

const Reveal = graphql(
  `
    mutation RevealSecret($webhookId: ID!) {
      revealSecret(webhookId: $webhookId) {
        ...Secret
      }
    }
  `,
  [Secret],
);

const Rotate = graphql(
  `
    mutation RotateSecret($webhookId: ID!, $overlap: Duration, $secret: String) {
      rotateSecret(webhookId: $webhookId, overlap: $overlap, secret: $secret) {
        ...Secret
      }
    }
  `,
  [Secret],
);

/** With Ed25519 the receiver needs only the public key. */
export function SecretHandover({ of: { secret, webhook } }: { of: WithSecret }): ReactNode {
  return (
    <Handover label={webhook.publicKey ? 'Public key' : 'Signing secret'} text={webhook.publicKey ?? secret}>
      Give this to the receiver, which verifies each request with it as Standard Webhooks describes.
    </Handover>
  );
}

export async function revealSecret(webhookId: string): Promise<void> {
  const { revealSecret } = await request(Reveal, { webhookId });
  openDialog('Signing secret', <SecretHandover of={revealSecret} />);
}

export function ExistingSecret(props: TextInputProps): ReactNode {
  return (
    <TextInput
      name="secret"
      label="Signing secret"
      description="To use one that the receiver already has, from 8 bytes up."
      placeholder="Make a new one"
      autoComplete="off"
      spellCheck={false}
      {...props}
    />
  );
}

export function RotateSecret({ webhookId }: { webhookId: string }): ReactNode {
  const [overlap, setOverlap] = useInputState('24h');
  const [secret, setSecret] = useInputState('');
  const [made, setMade] = useState<WithSecret>();
  const maySet = useMaySet();
  async function rotate(): Promise<void> {
    setMade((await request(Rotate, { webhookId, overlap, secret: textOrNull(secret) })).rotateSecret);
  }
  if (made) return <SecretHandover of={made} />;
  return (
    <DialogForm action="Rotate secret" staysOpen onSubmit={rotate}>
      <TextInput
        name="overlap"
        label="Keep the old secret for"
        description="Until then, requests are signed with both. If the old one has leaked, give 0s."
        required
        data-autofocus
        value={overlap}
        onChange={setOverlap}
      />
      {maySet('secret') && <ExistingSecret value={secret} onChange={setSecret} />}
    </DialogForm>
  );
}
