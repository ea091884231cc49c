import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useRef } from 'react';
import { queryClient } from './reading.ts';

/** Returns the words that tell of its success, if any are needed. */
export type Change = () => Promise<string | void>;

interface Changing extends Pick<UseMutationResult, 'error' | 'isPending' | 'isSuccess' | 'reset'> {
  /** Does nothing while a change is under way. */
  run(change: Change, onDone?: () => void): void;
}

/** Runs a change, and then reads again everything that is on the screen. */
export function useChange(onError?: (error: Error) => void): Changing {
  // `isPending` turns true only with a later render, and a second press can come before that.
  const isRunning = useRef(false);
  const { mutate, ...state } = useMutation({
    mutationFn: (change: Change) => change(),
    onSuccess: (message) => void (message && notifications.show({ message, color: 'teal' })),
    onError,
    onSettled() {
      isRunning.current = false;
      void queryClient.invalidateQueries();
    },
  });
  function run(change: Change, onDone?: () => void): void {
    if (isRunning.current) return;
    isRunning.current = true;
    mutate(change, { onSuccess: onDone });
  }
  return { ...state, run };
}

export function showError({ message }: Error): void {
  notifications.show({ message, color: 'red', autoClose: 10_000 });
}
