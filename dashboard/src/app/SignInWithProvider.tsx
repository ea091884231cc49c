import { Button, Divider } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { callAuth } from '../api/request.ts';
import { hasNewerSignIn, signInFailure, signInThrough } from '../api/session.ts';
import { Problem } from '../ui/Problem.tsx';

/** Shows nothing unless the server has a provider. */
export function SignInWithProvider(): ReactNode {
  const [path] = useLocation();
  const provider = useQuery({
    queryKey: ['provider'],
    queryFn: () => callAuth<{ name: string | null }>('GET', 'provider'),
  });
  const begin = useMutation({
    async mutationFn() {
      if (hasNewerSignIn()) return location.reload();
      const query = new URLSearchParams({ returnTo: path + location.search }).toString();
      const { url, token } = await callAuth<{ url: string; token: string }>('POST', `sign-in?${query}`);
      signInThrough(url, token);
    },
  });
  if (!provider.data?.name) return null;
  return (
    <>
      <Problem error={begin.isIdle ? signInFailure : begin.error} />
      <Button variant="filled" size="sm" loading={begin.isPending} onClick={() => begin.mutate()}>
        Continue with {provider.data.name}
      </Button>
      <Divider label="or use a key" />
    </>
  );
}
