import { ActionIcon, AppShell, Box, Burger, Button, Group, NavLink, ScrollArea, Text } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ServiceBanner } from '../admin/Pause.tsx';
import { useAccess } from '../api/access.ts';
import { signOut } from '../api/session.ts';
import { Brand } from './Brand.tsx';
import { isAt, usePlaces } from './places.ts';
import { focusContent, Routes } from './Routes.tsx';
import { SchemeSwitch } from './SchemeSwitch.tsx';
import { Search } from './Search.tsx';

export function DashboardShell(): ReactNode {
  const access = useAccess();
  const places = usePlaces();
  const [location] = useLocation();
  const [isMenuOpen, menu] = useDisclosure();
  const isWide = useMediaQuery('(min-width: 48em)', true);
  return (
    <AppShell header={{ height: 52 }} navbar={{ width: 200, breakpoint: 'sm', collapsed: { mobile: !isMenuOpen } }}>
      <Button className="skip-link" pos="fixed" top={10} left={10} style={{ zIndex: 999 }} onClick={focusContent}>
        Skip to content
      </Button>
      <AppShell.Header>
        <Group h="100%" px="md" gap="xs" wrap="nowrap">
          <Burger hiddenFrom="sm" size="sm" aria-label="Menu" opened={isMenuOpen} onClick={menu.toggle} />
          <Box w={198} visibleFrom="sm" flex="none">
            <Brand />
          </Box>
          <Box flex={1}>{access.canRead && <Search />}</Box>
          <Text size="xs" c="dimmed" truncate maw={240} visibleFrom="md">
            {access.key.name}
          </Text>
          <SchemeSwitch />
          <ActionIcon aria-label="Sign out" title="Sign out" onClick={signOut}>
            <LogOut size={16} />
          </ActionIcon>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="xs" bg="var(--tint)" inert={!isWide && !isMenuOpen}>
        <ScrollArea>
          {places.map((place) => (
            <NavLink
              key={place.path}
              component={Link}
              href={place.path}
              label={place.title}
              leftSection={<place.icon size={16} />}
              aria-current={isAt(location, place) ? 'page' : undefined}
              onClick={menu.close}
              mt={place.startsGroup ? 'md' : 0}
              py={5}
              bdrs={6}
              fw={500}
            />
          ))}
        </ScrollArea>
      </AppShell.Navbar>
      <AppShell.Main tabIndex={-1}>
        <Box p={{ base: 'sm', sm: 'lg' }} px={{ sm: 24 }} maw={1400}>
          <ServiceBanner />
          <Routes />
        </Box>
      </AppShell.Main>
    </AppShell>
  );
}
