import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { modals } from '@mantine/modals';
import { Fragment, type ReactNode, type SubmitEvent } from 'react';
import { useChange, type Change } from '../api/changing.ts';
import { Problem } from './Problem.tsx';
import { TextBlock } from './TextBlock.tsx';

/** A stray click beside it does not close it, since it may hold typing or a secret. */
export function openDialog(title: string, content: ReactNode, size = 'lg'): void {
  // Without a key of its own, it would take over the state of a dialog that is still fading out.
  const children = <Fragment key={randomId()}>{content}</Fragment>;
  modals.open({ title, children, size, closeOnClickOutside: false, closeButtonProps: { 'aria-label': 'Close' } });
}

export interface Consent {
  confirmDeletion: boolean;
}

type Submit = (consent: Consent) => ReturnType<Change>;

interface FormProps {
  action: string;
  onSubmit: Submit;
  /** For a dialog that has a result to show. */
  staysOpen?: boolean;
  isDangerous?: boolean;
  isDisabled?: boolean;
  children: ReactNode;
}

/** What a change would delete, if that is why the server refused it. */
function deletionIn(error: Error | null): string | undefined {
  return /^confirmDeletion: (.*?)(?: If you mean|$)/.exec(error?.message ?? '')?.[1];
}

/** A refusal is shown in the form, and all that was typed stays. */
export function DialogForm({ action, onSubmit, staysOpen, isDangerous, isDisabled, children }: FormProps): ReactNode {
  const change = useChange();
  const deletion = deletionIn(change.error);
  const isClosing = change.isSuccess && !staysOpen;
  function run(confirmDeletion: boolean): void {
    change.run(
      () => onSubmit({ confirmDeletion }),
      () => staysOpen || modals.closeAll(),
    );
  }
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    run(false);
  }
  return (
    // An edit withdraws the question or the refusal, which was about the values before it.
    <form onSubmit={submit} onChange={change.error ? change.reset : undefined}>
      <Stack gap="sm">
        {children}
        {deletion ? (
          <Alert color="red" title="This deletes history">
            <Text mb="xs">With this change, {deletion}</Text>
            <Button variant="filled" color="red" onClick={() => run(true)}>
              Go ahead anyway
            </Button>
          </Alert>
        ) : (
          <Problem error={change.error} takesFocus />
        )}
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button onClick={() => modals.closeAll()}>{staysOpen ? 'Close' : 'Cancel'}</Button>
          <Button
            type="submit"
            variant="filled"
            color={isDangerous ? 'red' : undefined}
            loading={change.isPending || isClosing}
            disabled={isDisabled}
          >
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function confirm(action: string, consequence: string, change: Submit): void {
  openDialog(
    `${action}?`,
    <DialogForm action={action} onSubmit={change} isDangerous>
      <Text>{consequence}</Text>
    </DialogForm>,
    'md',
  );
}

const takeFocus = (element: HTMLElement | null): void => element?.focus();

/** The last step of a dialog that gives something to copy. Done does not get the focus: a second Enter would press it. */
export function Handover({ label, text, children }: { label: string; text: string; children: ReactNode }): ReactNode {
  return (
    <Stack gap="sm">
      <Text ref={takeFocus} tabIndex={-1} style={{ outline: 'none' }}>
        {children}
      </Text>
      <TextBlock label={label} text={text} />
      <Button variant="filled" ml="auto" onClick={() => modals.closeAll()}>
        Done
      </Button>
    </Stack>
  );
}
