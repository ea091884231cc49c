import { TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm, Handover, openDialog } from '../ui/dialogs.tsx';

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
    mutation RotateSecret($webhookId: ID!, $overlap: Duration) {
      rotateSecret(webhookId: $webhookId, overlap: $overlap) {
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

export function RotateSecret({ webhookId }: { webhookId: string }): ReactNode {
  const [overlap, setOverlap] = useInputState('24h');
  const [made, setMade] = useState<WithSecret>();
  if (made) return <SecretHandover of={made} />;
  return (
    <DialogForm
      action="Rotate secret"
      staysOpen
      onSubmit={async () => setMade((await request(Rotate, { webhookId, overlap })).rotateSecret)}
    >
      <TextInput
        label="Keep the old secret for"
        description="Until then, requests are signed with both. If the old one has leaked, give 0s."
        required
        data-autofocus
        value={overlap}
        onChange={setOverlap}
      />
    </DialogForm>
  );
}
