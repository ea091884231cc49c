import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useAccess } from '../api/access.ts';
import { webhookChanges } from '../api/live.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { DeliveryList } from '../deliveries/DeliveryList.tsx';
import { NoticeTable } from '../notices/NoticeTable.tsx';
import { ActivityPanel } from '../overview/Activity.tsx';
import { useNarrowing } from '../portal/narrowing.ts';
import { Missing } from '../ui/Empty.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';
import { PageTabs } from '../ui/PageTabs.tsx';
import { Status } from '../ui/Status.tsx';
import { Health } from './Health.tsx';
import { Polling } from './polling.tsx';
import { Recoveries } from './Recoveries.tsx';
import { ReadWebhook, shownStatus } from './webhook.ts';
import { WebhookActions } from './WebhookActions.tsx';
import { WebhookFacts } from './WebhookFacts.tsx';

export function WebhookPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { canWrite } = useAccess();
  const { shows } = useNarrowing();
  const query = useRead(ReadWebhook, { id }, { everyMs: SLOW_MS, follows: webhookChanges(id) });
  return (
    <Loaded query={query}>
      {({ webhook }) =>
        !webhook ? (
          <Missing thing="webhook" />
        ) : (
          <Page
            title={webhook.polling ? 'Poll webhook' : webhook.url}
            about={webhook.description}
            parent={{ title: 'Webhooks', href: '/webhooks' }}
            badge={<Status of={shownStatus(webhook)} />}
            actions={canWrite && webhook.status !== 'DELETED' && <WebhookActions webhook={webhook} />}
          >
            <Health webhook={webhook} />
            {shows('DELIVERIES') && <Recoveries webhookId={id} />}
            <WebhookFacts webhook={webhook} />
            {webhook.polling ? (
              <Polling polling={webhook.polling} />
            ) : (
              <PageTabs
                of={{
                  Deliveries: shows('DELIVERIES') && <DeliveryList within={{ webhookId: id }} />,
                  Activity: shows('OVERVIEW') && <ActivityPanel scope={{ webhookId: id }} />,
                  Notices: shows('NOTICES') && <NoticeTable filter={{ webhookId: id }} />,
                }}
              />
            )}
          </Page>
        )
      }
    </Loaded>
  );
}
