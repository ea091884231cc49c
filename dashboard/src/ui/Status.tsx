import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { inWords, NONE } from '../text/format.ts';

const COLORS: Record<string, string> = {
  ACTIVE: 'teal',
  ACKNOWLEDGED: 'teal',
  DELIVERED: 'teal',
  RECOVERED: 'teal',
  DONE: 'teal',
  RUNNING: 'blue',
  ATTEMPTING: 'orange',
  FAILING: 'orange',
  SERVICE_FAULT: 'orange',
  DEPRECATED: 'orange',
  FAILED: 'red',
  DISABLED: 'red',
};

export function Status({ of }: { of: string }): ReactNode {
  return <Badge color={COLORS[of] ?? 'gray'}>{inWords(of)}</Badge>;
}

/** 0 stands for a request that got no response. */
export function HttpStatus({ code }: { code: number | null }): ReactNode {
  if (code === null) return NONE;
  return <Badge color={code >= 200 && code < 300 ? 'teal' : 'red'}>{code || 'None'}</Badge>;
}
