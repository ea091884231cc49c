import type { ReactNode } from 'react';
import { Page } from '../ui/Page.tsx';
import { DeliveryList } from './DeliveryList.tsx';

export function DeliveriesPage(): ReactNode {
  return (
    <Page title="Deliveries">
      <DeliveryList />
    </Page>
  );
}
