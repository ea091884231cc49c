import { Checkbox, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { formatTime } from '../text/format.ts';
import { DialogForm, Handover } from '../ui/dialogs.tsx';

const CreateLink = graphql(`
  mutation CreatePortalLink($tenantId: ID!, $expiresIn: Duration, $readOnly: Boolean) {
    createPortalLink(tenantId: $tenantId, expiresIn: $expiresIn, readOnly: $readOnly) {
      url
      expiresAt
    }
  }
`);

export function PortalLinkDialog({ tenantId }: { tenantId: string }): ReactNode {
  const [expiresIn, setExpiresIn] = useInputState('1h');
  const [readOnly, setReadOnly] = useInputState(false);
  const [link, setLink] = useState<ResultOf<typeof CreateLink>['createPortalLink']>();
  if (link) {
    return (
      <Handover label="Portal link" text={link.url}>
        Anyone who has this link can use it until {formatTime(link.expiresAt)}.
      </Handover>
    );
  }
  return (
    <DialogForm
      action="Make link"
      staysOpen
      onSubmit={async () => setLink((await request(CreateLink, { tenantId, expiresIn, readOnly })).createPortalLink)}
    >
      <Text c="dimmed">
        It shows this tenant its own webhooks and deliveries. Your app can make links with <code>createPortalLink</code>
        .
      </Text>
      <TextInput
        label="Works for"
        name="expiresIn"
        description="Up to 7d."
        required
        value={expiresIn}
        onChange={setExpiresIn}
      />
      <Checkbox label="Read-only" checked={readOnly} onChange={setReadOnly} />
    </DialogForm>
  );
}
