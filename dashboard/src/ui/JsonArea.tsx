import { Textarea, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';

/** Never reformats what is typed. */
export function JsonArea(props: TextareaProps): ReactNode {
  return <Textarea autosize minRows={4} maxRows={24} spellCheck={false} classNames={{ input: 'mono' }} {...props} />;
}
