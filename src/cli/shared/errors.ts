import { Refusal, SetupError } from '../../base/errors.ts';
import { HookwrightError } from '../../client/errors.ts';

export const EXIT = {
  failed: 1,
  /** The command line is wrong. */
  usage: 2,
  /** The service did not answer. The same command may work later. */
  unavailable: 3,
  interrupted: 130,
};

/** Ends a command with its message, and no stack trace. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
  ) {
    super(message);
  }
}

export function usageError(message: string): CommandError {
  return new CommandError(message, EXIT.usage);
}

/** Null for an error that nobody foresaw, whose stack is worth showing. */
export function asCommandError(error: unknown): CommandError | null {
  if (error instanceof CommandError) return error;
  if (error instanceof HookwrightError) {
    const cure = error.code === 'NETWORK_ERROR' ? ' Start it with "hookwright serve", or name another with --url.' : '';
    return new CommandError(error.message + cure, error.isTemporary ? EXIT.unavailable : EXIT.failed);
  }
  // A failed system call, such as a write to a full disk, names its cause and its file.
  const isForeseen = error instanceof SetupError || error instanceof Refusal || 'syscall' in Object(error);
  return isForeseen ? new CommandError((error as Error).message) : null;
}

/** Where the service's refusal asks for `confirmDeletion`, names the flag instead. */
export function withDeletionFlag(message: string): string {
  return message.replace(/confirmDeletion: (.*)confirmDeletion: true\./g, 'Refused: $1--confirm-deletion.');
}
