import { Container } from '@mantine/core';
import { ModalsProvider } from '@mantine/modals';
import { useQuery } from '@tanstack/react-query';
import { useSyncExternalStore, type ReactNode } from 'react';
import { AccessContext, accessOf, Me } from '../api/access.ts';
import { ME_KEY, SLOW_MS } from '../api/reading.ts';
import { hasCode, request } from '../api/request.ts';
import { currentToken, isPortal, watchToken } from '../api/session.ts';
import { Empty } from '../ui/Empty.tsx';
import { Problem } from '../ui/Problem.tsx';
import { DashboardShell } from './DashboardShell.tsx';
import { PortalShell } from './PortalShell.tsx';
import { SignIn } from './SignIn.tsx';

function Alone({ children }: { children: ReactNode }): ReactNode {
  return (
    <Container component="main" size={440} pt="18vh">
      {children}
    </Container>
  );
}

function LinkEnded(): ReactNode {
  return (
    <Empty title="This link no longer works">
      Links to these pages last a short time. Go back to the app that brought you here, and open them again.
    </Empty>
  );
}

export function App(): ReactNode {
  const token = useSyncExternalStore(watchToken, currentToken);
  const { data, error } = useQuery({
    queryKey: ME_KEY,
    queryFn: () => request(Me, {}),
    enabled: token !== null,
    refetchInterval: ({ state }) => hasCode(state.error, 'UNAVAILABLE') && SLOW_MS,
  });
  // The portal can be framed, so it takes no key that reaches beyond one tenant.
  const isUnfit = isPortal && data?.me.tenantId === null;
  if (token === null || isUnfit || hasCode(error, 'UNAUTHENTICATED')) {
    return <Alone>{isPortal ? <LinkEnded /> : <SignIn refusal={error} />}</Alone>;
  }
  if (!data) {
    return (
      <Alone>
        <Problem error={error} />
      </Alone>
    );
  }
  return (
    <AccessContext value={accessOf(data.me)}>
      <ModalsProvider>{isPortal ? <PortalShell /> : <DashboardShell />}</ModalsProvider>
    </AccessContext>
  );
}
