import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { scheduleInWords } from './schedule.ts';

const PolicyChoices = graphql(`
  query PolicyChoices {
    policies {
      name
      schedule {
        elapsedSeconds
      }
    }
  }
`);

/** `none` is the label of the empty choice, if there is one. Shows nothing to a key that can choose no policy. */
export function PolicySelect({ none, ...props }: NativeSelectProps & { none?: string }): ReactNode {
  const policies = useRead(PolicyChoices, {}).data?.policies ?? [];
  if (policies.length === 0) return null;
  const data = policies.map(({ name, schedule }) => ({ value: name, label: `${name}: ${scheduleInWords(schedule)}` }));
  const value = String(props.value ?? '');
  if (value && !policies.some(({ name }) => name === value)) data.unshift({ value, label: value });
  return <NativeSelect {...props} data={none ? [{ value: '', label: none }, ...data] : data} />;
}
