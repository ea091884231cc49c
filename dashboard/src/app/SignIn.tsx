import { Button, Checkbox, Paper, PasswordInput, Stack, Text, VisuallyHidden } from '@mantine/core';
import { useDocumentTitle, useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode, SubmitEvent } from 'react';
import { Me } from '../api/access.ts';
import { request } from '../api/request.ts';
import { signIn, signInFailure } from '../api/session.ts';
import { Problem } from '../ui/Problem.tsx';
import { Brand } from './Brand.tsx';
import { SignInWithProvider } from './SignInWithProvider.tsx';

export function SignIn({ refusal }: { refusal: Error | null }): ReactNode {
  useDocumentTitle('Sign in · Hookwright');
  const [typed, setTyped] = useInputState('');
  const [isRemembered, setRemembered] = useInputState(false);
  const check = useMutation({
    async mutationFn() {
      const key = typed.trim().replace(/^bearer\s+/i, '');
      if (!/^[!-~]+$/.test(key)) throw new Error('A key has no spaces or special characters. Copy it again.');
      await request(Me, {}, key);
      signIn(key, isRemembered);
    },
  });
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    check.mutate();
  }
  return (
    <Paper component="form" p="xl" shadow="xs" onSubmit={submit}>
      <Stack>
        <Brand />
        <VisuallyHidden component="h1">Sign in</VisuallyHidden>
        <SignInWithProvider />
        <PasswordInput
          label="API key"
          placeholder="hwk_…"
          required
          withAsterisk={false}
          autoFocus
          value={typed}
          onChange={setTyped}
        />
        <Checkbox label="Stay signed in on this device" checked={isRemembered} onChange={setRemembered} />
        <Problem error={check.isIdle && !signInFailure ? refusal : check.error} />
        <Button type="submit" variant="filled" size="sm" loading={check.isPending}>
          Sign in
        </Button>
        <Text size="xs" c="dimmed">
          The server printed an admin key when it first started. To make another: <br />
          <code>hookwright keys create NAME --scope ADMIN</code>
        </Text>
      </Stack>
    </Paper>
  );
}
