import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { queryClient } from './reading.ts';

/** Returns the words that tell of its success, if any are needed. */
export type Change = () => Promise<string | void>;

/** Runs a change, and then reads again everything that is on the screen. */
export function useChange(onError?: (error: Error) => void): UseMutationResult<string | void, Error, Change> {
  return useMutation({
    mutationFn: (change: Change) => change(),
    onSuccess: (message) => void (message && notifications.show({ message, color: 'teal' })),
    onError,
    onSettled: () => void queryClient.invalidateQueries(),
  });
}

export function showError({ message }: Error): void {
  notifications.show({ message, color: 'red', autoClose: 10_000 });
}
