import { Button, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { showError, useChange, type Change } from '../api/changing.ts';

export function ChangeButton({ change, ...props }: ButtonProps & { change: Change }): ReactNode {
  const { run, isPending } = useChange(showError);
  return <Button {...props} loading={isPending} onClick={() => run(change)} />;
}
