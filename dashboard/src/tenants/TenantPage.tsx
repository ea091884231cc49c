import { Button, Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { DeliveryList } from '../deliveries/DeliveryList.tsx';
import { ActivityPanel } from '../overview/Activity.tsx';
import { AssignPolicy } from '../policies/AssignPolicy.tsx';
import { PortalLinks } from '../portal/PortalLinks.tsx';
import { Id } from '../ui/Copy.tsx';
import { openDialog } from '../ui/dialogs.tsx';
import { Empty, Missing } from '../ui/Empty.tsx';
import { Facts } from '../ui/Facts.tsx';
import { useFilters } from '../ui/filters.tsx';
import { PolicyLink } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { MoreMenu } from '../ui/MoreMenu.tsx';
import { Page } from '../ui/Page.tsx';
import { PageTabs } from '../ui/PageTabs.tsx';
import { Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { AddWebhookButton } from '../webhooks/AddWebhook.tsx';
import { WebhookTable } from '../webhooks/WebhookTable.tsx';
import { EditTenant } from './EditTenant.tsx';
import { EraseTenant } from './EraseTenant.tsx';
import { PortalLinkDialog } from './PortalLinkDialog.tsx';
import { ReadTenant, type Tenant } from './tenant.ts';

function TenantActions({ tenant }: { tenant: Tenant }): ReactNode {
  const { id, policyName } = tenant;
  return (
    <>
      <Button onClick={() => openDialog('Make a portal link', <PortalLinkDialog tenantId={id} />)}>Portal link</Button>
      <Button onClick={() => openDialog('Edit tenant', <EditTenant tenant={tenant} />)}>Edit</Button>
      <AddWebhookButton tenantId={id} />
      <MoreMenu>
        <Menu.Item
          onClick={() => openDialog('Assign a policy', <AssignPolicy name={policyName ?? ''} tenantId={id} />)}
        >
          Assign policy
        </Menu.Item>
        <Menu.Item color="red" onClick={() => openDialog('Erase tenant?', <EraseTenant id={id} />, 'md')}>
          Erase
        </Menu.Item>
      </MoreMenu>
    </>
  );
}

function TenantView({ tenant }: { tenant: Tenant }): ReactNode {
  const scope = { tenantId: tenant.id };
  return (
    <Page
      title={tenant.name ?? tenant.id}
      parent={{ title: 'Tenants', href: '/tenants' }}
      badge={tenant.erasingSince && <Status of="ERASING" />}
      actions={!tenant.erasingSince && <TenantActions tenant={tenant} />}
    >
      <Facts
        of={{
          Id: <Id id={tenant.id} />,
          Policy: <PolicyLink name={tenant.policy.name} />,
          Contacts: tenant.contacts.join(', '),
          'Private networks': tenant.allowNetworks.join(', '),
          'Requests at once': tenant.maxConcurrency,
          'Granted events': tenant.grantedEvents.join(', '),
          'First used': <Time at={tenant.createdAt} />,
        }}
      />
      <PageTabs
        of={{
          Webhooks: (
            <WebhookTable
              filter={scope}
              empty={
                <Empty title="No webhooks yet">
                  Add one, or give the tenant a portal link so that it can add its own.
                </Empty>
              }
            />
          ),
          Deliveries: <DeliveryList within={scope} />,
          Activity: <ActivityPanel scope={scope} />,
          Links: <PortalLinks tenantId={tenant.id} />,
        }}
      />
    </Page>
  );
}

export function TenantPage(): ReactNode {
  const { id = '' } = useFilters().values;
  const query = useRead(ReadTenant, { id }, { everyMs: SLOW_MS });
  return (
    <Loaded query={query}>
      {({ tenant }) => (tenant ? <TenantView tenant={tenant} /> : <Missing thing="tenant" />)}
    </Loaded>
  );
}
