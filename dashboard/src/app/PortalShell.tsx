import { Badge, Box, Button, Container, Divider, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ServiceBanner } from '../admin/Pause.tsx';
import { useAccess } from '../api/access.ts';
import { brand } from '../portal/brand.ts';
import { BrandMark, HelpLink } from '../portal/BrandMark.tsx';
import { isAt, usePlaces } from './places.ts';
import { Routes } from './Routes.tsx';
import { SchemeSwitch } from './SchemeSwitch.tsx';
import { Search } from './Search.tsx';

/** It has no side bar, because it is shown as part of someone else's product. `children` go above the page. */
export function PortalShell({ children }: { children: ReactNode }): ReactNode {
  const access = useAccess();
  const places = usePlaces();
  const [location] = useLocation();
  return (
    <>
      <Container component="header" size="xl" py="xs">
        <Group gap="xs" justify="space-between">
          <BrandMark />
          <Group component="nav" gap={2}>
            {places.map((place) => (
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
            {!access.canWrite && (
              <Badge color="gray" flex="none">
                Read-only
              </Badge>
            )}
            <Box flex="0 1 340px">
              <Search />
            </Box>
            <HelpLink />
            {brand.scheme === 'auto' && <SchemeSwitch />}
          </Group>
        </Group>
      </Container>
      <Divider />
      <Container component="main" size="xl" py="lg" tabIndex={-1}>
        <ServiceBanner />
        {children}
        <Routes />
      </Container>
    </>
  );
}
