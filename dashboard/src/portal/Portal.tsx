import { Alert, Container } from '@mantine/core';
import { ModalsProvider } from '@mantine/modals';
import type { ReactNode } from 'react';
import { PORTAL_ACTIONS } from '../../../src/base/portal.ts';
import { AccessContext, accessOf } from '../api/access.ts';
import { hasCode } from '../api/request.ts';
import { PortalShell } from '../app/PortalShell.tsx';
import { Problem } from '../ui/Problem.tsx';
import { Closed } from './Closed.tsx';
import { useEmbedding } from './embedding.ts';
import { useHasHost } from './host.ts';
import { linkToken } from './link.ts';
import { NarrowingContext } from './narrowing.ts';
import { isRevoked, useLink } from './renewal.ts';

export function Portal(): ReactNode {
  useEmbedding();
  const hasHost = useHasHost();
  const link = useLink();
  const { data, error } = link;
  const hasEnded = hasCode(error, 'UNAUTHENTICATED');
  if (linkToken() === null) return <Closed reason="missing" />;
  if (isRevoked(link)) return <Closed reason="revoked" />;
  // While a host may yet give a new token, as after the computer has slept, the page and its forms stay.
  if (hasEnded && !(hasHost && data)) return <Closed reason="expired" />;
  if (!data) {
    return (
      <Container component="main" size={440} py={80}>
        <Problem error={error} />
      </Container>
    );
  }
  // The portal can be framed, so it takes no key that reaches beyond one tenant.
  if (data.me.tenantId === null) return <Closed reason="unfit" />;
  return (
    <AccessContext value={accessOf(data.me)}>
      <NarrowingContext value={data.portalAccess ?? { hidden: [], allowed: PORTAL_ACTIONS }}>
        <ModalsProvider>
          <PortalShell>
            {hasEnded && (
              <Alert color="orange" mb="md" title="Your access has expired">
                Renewing it. What you have typed is kept. If this lasts, sign in again in another tab.
              </Alert>
            )}
          </PortalShell>
        </ModalsProvider>
      </NarrowingContext>
    </AccessContext>
  );
}
