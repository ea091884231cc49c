import { Badge, Box, Button, Container, Divider, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ServiceBanner } from '../admin/Pause.tsx';
import { useAccess } from '../api/access.ts';
import { isAt, placesFor } from './places.ts';
import { Routes } from './Routes.tsx';
import { SchemeSwitch } from './SchemeSwitch.tsx';
import { Search } from './Search.tsx';

/** No brand and no side bar, because it is shown as part of someone else's product. */
export function PortalShell(): ReactNode {
  const access = useAccess();
  const [location] = useLocation();
  return (
    <>
      <Container component="header" size="xl" py="xs">
        <Group gap="xs" justify="space-between">
          <Group component="nav" gap={2}>
            {placesFor(access).map((place) => (
              <Button
                key={place.path}
                component={Link}
                href={place.path}
                px={10}
                {...(isAt(location, place)
                  ? { variant: 'light', 'aria-current': 'page' }
                  : { variant: 'subtle', color: 'gray' })}
              >
                {place.title}
              </Button>
            ))}
          </Group>
          <Group gap="xs" flex="1 1 280px" justify="flex-end" wrap="nowrap">
            {!access.canWrite && <Badge color="gray">Read-only</Badge>}
            <Box flex="0 1 340px">
              <Search />
            </Box>
            <SchemeSwitch />
          </Group>
        </Group>
      </Container>
      <Divider />
      <Container component="main" size="xl" py="lg" tabIndex={-1}>
        <ServiceBanner />
        <Routes />
      </Container>
    </>
  );
}
