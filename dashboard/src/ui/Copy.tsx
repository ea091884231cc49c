import { ActionIcon, Button } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy as CopyIcon } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { showError } from '../api/changing.ts';

const DENIED = 'The browser allows copying only over https, and in a frame only with allow="clipboard-write".';

export function Copy({ text, label, isLabelled }: { text: string; label: string; isLabelled?: boolean }): ReactNode {
  const { copy, copied, error } = useClipboard();
  useEffect(() => void (error && showError(new Error(DENIED))), [error]);
  const icon = copied ? <Check size={14} /> : <CopyIcon size={14} />;
  return isLabelled ? (
    <Button leftSection={icon} onClick={() => copy(text)}>
      {label}
    </Button>
  ) : (
    <ActionIcon size="sm" aria-label={label} title={label} onClick={() => copy(text)}>
      {icon}
    </ActionIcon>
  );
}

export function Id({ id }: { id: string }): ReactNode {
  return (
    <span className="id">
      <code>{id}</code>
      <Copy text={id} label={`Copy ${id}`} />
    </span>
  );
}
