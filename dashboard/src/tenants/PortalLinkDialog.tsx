import { Checkbox, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { PORTAL_ACTIONS, PORTAL_SECTIONS } from '../../../src/base/portal.ts';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { ACTIONS, SECTIONS } from '../portal/words.ts';
import { Choices } from '../portal/Choices.tsx';
import { formatTime } from '../text/format.ts';
import { DialogForm, Handover } from '../ui/dialogs.tsx';

const CreateLink = graphql(`
  mutation CreatePortalLink($tenantId: ID!, $expiresIn: Duration, $hide: [PortalSection!], $allow: [PortalAction!]) {
    createPortalLink(tenantId: $tenantId, expiresIn: $expiresIn, hide: $hide, allow: $allow) {
      url
      expiresAt
    }
  }
`);

export function PortalLinkDialog({ tenantId }: { tenantId: string }): ReactNode {
  const [expiresIn, setExpiresIn] = useInputState('1h');
  const [readOnly, setReadOnly] = useInputState(false);
  const [shown, setShown] = useState([...PORTAL_SECTIONS]);
  const [allowed, setAllowed] = useState([...PORTAL_ACTIONS]);
  const hide = PORTAL_SECTIONS.filter((section) => !shown.includes(section));
  const possible = PORTAL_ACTIONS.filter(
    (action) => !readOnly && (action !== 'RESEND' || shown.includes('DELIVERIES')),
  );
  const allow = allowed.filter((action) => possible.includes(action));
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
      onSubmit={async () => setLink((await request(CreateLink, { tenantId, expiresIn, hide, allow })).createPortalLink)}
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
      <Choices label="Shows, beside webhooks" of={PORTAL_SECTIONS} words={SECTIONS} value={shown} onChange={setShown} />
      <Checkbox label="Read-only" checked={readOnly} onChange={setReadOnly} />
      {!readOnly && <Choices label="Allows" of={possible} words={ACTIONS} value={allowed} onChange={setAllowed} />}
    </DialogForm>
  );
}
