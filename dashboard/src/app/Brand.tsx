import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import logo from './logo.svg';

export function Brand(): ReactNode {
  return (
    <Group gap={8} wrap="nowrap" flex="none">
      <img src={logo} alt="" width={24} height={24} />
      <Text fw={600} fz={15}>
        Hookwright
      </Text>
    </Group>
  );
}
