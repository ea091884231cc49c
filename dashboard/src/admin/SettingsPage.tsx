import { Button, Group, Paper, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { AssignPolicy } from '../policies/AssignPolicy.tsx';
import { openDialog } from '../ui/dialogs.tsx';
import { PolicyLink } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page, Section } from '../ui/Page.tsx';
import { PauseSwitch } from './Pause.tsx';
import { useSettings } from './settings.ts';
import { UnconfirmedRetention } from './UnconfirmedRetention.tsx';

export function SettingsPage(): ReactNode {
  return (
    <Page title="Settings" about="These apply to every process at once. The rest are in the config file.">
      <Loaded query={useSettings()}>
        {({ settings: { isPaused, defaultPolicy } }) => (
          <Stack maw={720} gap="lg">
            <UnconfirmedRetention />
            <Section title="Sending">
              <Paper p="md">
                <PauseSwitch isPaused={isPaused} />
              </Paper>
            </Section>
            <Section title="Default policy">
              <Paper p="md">
                <Group justify="space-between">
                  <span>
                    <PolicyLink name={defaultPolicy} /> applies wherever neither the webhook nor its tenant has a
                    policy.
                  </span>
                  <Button
                    onClick={() => openDialog('Assign a policy', <AssignPolicy name={defaultPolicy} asDefault />)}
                  >
                    Change
                  </Button>
                </Group>
              </Paper>
            </Section>
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}
