import { Button, Container, Group, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { appUrl } from '../../../src/base/portal.ts';
import { Empty } from '../ui/Empty.tsx';
import { brand } from './brand.ts';
import { BrandMark, HelpLink } from './BrandMark.tsx';
import { isFramed } from './link.ts';

const app = brand.name ?? 'the app that brought you here';

const REASONS = {
  missing: {
    title: 'This page needs a portal link',
    text: `Its address alone opens nothing: access stays in the tab or frame that the link was opened in. Open it from ${app}.`,
  },
  expired: {
    title: 'This link no longer works',
    text: `Links to these pages last a short time. Go back to ${app}, and open them again.`,
  },
  revoked: { title: 'This link no longer works', text: `Its access was ended. Go back to ${app} for a new one.` },
  unfit: {
    title: 'This is not a portal link',
    text: 'These pages open only with a key that is confined to one tenant.',
  },
};

/** Says why the portal cannot be shown, and leads back to the company's app. */
export function Closed({ reason }: { reason: keyof typeof REASONS }): ReactNode {
  const [path] = useLocation();
  const { title, text } = REASONS[reason];
  const actions = (
    <Group gap="xs">
      {brand.linkUrl && !isFramed && (
        <Button component="a" variant="filled" href={appUrl(brand.linkUrl, path + location.search)}>
          Open in {brand.name ?? 'the app'}
        </Button>
      )}
      <HelpLink />
    </Group>
  );
  return (
    <Container component="main" size={440} py={80}>
      <Group justify="center" mb="md">
        <BrandMark />
      </Group>
      <VisuallyHidden component="h1">Webhooks</VisuallyHidden>
      <Empty title={title} action={actions}>
        {text}
      </Empty>
    </Container>
  );
}
