import { Paper, Stack, Text, Timeline } from '@mantine/core';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { serverUrl } from '../api/session.ts';
import { PublishButton } from '../events/PublishDialog.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { AddWebhookButton } from '../webhooks/AddWebhook.tsx';

function publishCode(tenantId: string): string {
  return `await fetch(${JSON.stringify(serverUrl('graphql'))}, {
  method: "POST",
  headers: { authorization: \`Bearer \${key}\`, "content-type": "application/json" },
  body: JSON.stringify({
    query: "mutation ($input: PublishInput!) { publish(input: $input) { deliveryCount } }",
    variables: { input: { tenantId: ${JSON.stringify(tenantId)}, type: "order.created", payload: '{"total":12}' } },
  }),
});`;
}

/** `tenantId` is that of the newest webhook, once there is one. */
export function FirstSteps({ tenantId }: { tenantId?: string }): ReactNode {
  const { canPublish, key } = useAccess();
  const hasWebhook = tenantId !== undefined;
  return (
    <Paper p="lg" maw={860}>
      <Timeline active={hasWebhook ? 0 : -1} bulletSize={24} lineWidth={2}>
        <Timeline.Item title="Add a webhook" bullet={hasWebhook ? <Check size={14} /> : '1'}>
          <Stack gap="xs" align="flex-start">
            <Text c="dimmed">A webhook is a URL of yours that receives events as signed POST requests.</Text>
            {!hasWebhook && <AddWebhookButton />}
          </Stack>
        </Timeline.Item>
        <Timeline.Item title={canPublish ? 'Publish an event' : 'Wait for an event'} bullet="2">
          <Stack gap="xs">
            <Text c="dimmed">
              {canPublish
                ? 'It goes to each webhook of its tenant that subscribes to its type.'
                : "Until one comes, you can send a test from the webhook's page."}
            </Text>
            {canPublish && (
              <TextBlock label="From your app" text={publishCode(tenantId ?? key.tenantId ?? 'default')} />
            )}
            <div>{hasWebhook && <PublishButton tenantId={tenantId} />}</div>
          </Stack>
        </Timeline.Item>
        <Timeline.Item title="Watch it arrive" bullet="3">
          <Text c="dimmed">Each attempt appears under Deliveries, with its request and response.</Text>
        </Timeline.Item>
      </Timeline>
    </Paper>
  );
}
