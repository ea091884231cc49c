import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isPortal } from '../api/session.ts';

interface Props {
  title: string;
  badge?: ReactNode;
  about?: ReactNode;
  parent?: { title: string; href: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badge, about, parent, actions, children }: Props): ReactNode {
  useDocumentTitle(isPortal ? title : `${title} · Hookwright`);
  return (
    <Stack gap="lg">
      <Group justify="space-between" align="flex-end">
        <Stack gap={2} miw={0} flex="1 1 auto">
          {parent && (
            <Anchor component={Link} href={parent.href} size="sm" fw={500} w="fit-content">
              {parent.title}
            </Anchor>
          )}
          <Group gap="4px 12px">
            <Title order={1}>{title}</Title>
            {badge}
          </Group>
          {about && <Text c="dimmed">{about}</Text>}
        </Stack>
        {actions && <Group gap={6}>{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

export function Section({ title, actions, children }: Pick<Props, 'title' | 'actions' | 'children'>): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="xs" miw={0}>
      <Group justify="space-between" gap="xs" mih={30}>
        <Title order={2}>{title}</Title>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}
