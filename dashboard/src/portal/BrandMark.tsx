import { Button, Group, Text } from '@mantine/core';
import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { brand } from './brand.ts';
import { isFramed } from './link.ts';

/** In a frame the page around it already has the company's name and logo. */
export function BrandMark(): ReactNode {
  const { name, logo } = brand;
  if (isFramed || (!name && !logo)) return null;
  return (
    <Group gap={8} wrap="nowrap" mr="sm">
      {logo && <img src={logo} alt="" height={24} />}
      {name && (
        <Text fw={600} fz={15}>
          {name}
        </Text>
      )}
    </Group>
  );
}

export function HelpLink(): ReactNode {
  return (
    brand.helpUrl && (
      <Button component="a" href={brand.helpUrl} target="_blank" flex="none" leftSection={<CircleHelp size={14} />}>
        Help
      </Button>
    )
  );
}
