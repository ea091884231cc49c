import type { ReactNode } from 'react';
import { formatTime, NONE } from '../text/format.ts';

export function Time({ at }: { at: string | null }): ReactNode {
  if (!at) return NONE;
  return (
    <time dateTime={at} title={at}>
      {formatTime(at)}
    </time>
  );
}
