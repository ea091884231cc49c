import { Container } from '@mantine/core';
import { ModalsProvider } from '@mantine/modals';
import { useQuery } from '@tanstack/react-query';
import { useSyncExternalStore, type ReactNode } from 'react';
import { AccessContext, accessOf, Me } from '../api/access.ts';
import { ME_KEY, SLOW_MS } from '../api/reading.ts';
import { hasCode, request } from '../api/request.ts';
import { currentToken, watchToken } from '../api/session.ts';
import { Problem } from '../ui/Problem.tsx';
import { DashboardShell } from './DashboardShell.tsx';
import { SignIn } from './SignIn.tsx';

function Alone({ children }: { children: ReactNode }): ReactNode {
  return (
    <Container component="main" size={440} pt="18vh">
      {children}
    </Container>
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
  if (token === null || hasCode(error, 'UNAUTHENTICATED')) {
    return (
      <Alone>
        <SignIn refusal={error} />
      </Alone>
    );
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
      <ModalsProvider>
        <DashboardShell />
      </ModalsProvider>
    </AccessContext>
  );
}
