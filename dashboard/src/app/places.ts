import * as icons from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import { AuditPage } from '../admin/AuditPage.tsx';
import { KeysPage } from '../admin/KeysPage.tsx';
import { OutboxPage } from '../admin/OutboxPage.tsx';
import { SettingsPage } from '../admin/SettingsPage.tsx';
import { useAccess } from '../api/access.ts';
import { isPortal } from '../api/session.ts';
import { DeliveriesPage } from '../deliveries/DeliveriesPage.tsx';
import { DeliveryPage } from '../deliveries/DeliveryPage.tsx';
import { EventPage } from '../events/EventPage.tsx';
import { EventsPage } from '../events/EventsPage.tsx';
import { EventTypesPage } from '../events/EventTypesPage.tsx';
import { NoticesPage } from '../notices/NoticesPage.tsx';
import { OverviewPage } from '../overview/OverviewPage.tsx';
import { PoliciesPage } from '../policies/PoliciesPage.tsx';
import { useNarrowing } from '../portal/narrowing.ts';
import { TenantPage } from '../tenants/TenantPage.tsx';
import { TenantsPage } from '../tenants/TenantsPage.tsx';
import { WebhookPage } from '../webhooks/WebhookPage.tsx';
import { WebhooksPage } from '../webhooks/WebhooksPage.tsx';

const PolicyPage = lazy(() => import('../policies/PolicyPage.tsx'));
const ExplorerPage = lazy(() => import('../explorer/ExplorerPage.tsx'));

/** An entry of the menu. */
export interface Place {
  title: string;
  path: string;
  icon: icons.LucideIcon;
  page: ComponentType;
  /** The pages that it leads to, by route. */
  within?: Record<string, ComponentType>;
  startsGroup?: boolean;
}

const FOR_READERS: Place[] = [
  { title: 'Overview', path: '/', icon: icons.ChartColumn, page: OverviewPage },
  {
    title: 'Webhooks',
    path: '/webhooks',
    icon: icons.Webhook,
    page: WebhooksPage,
    within: { '/webhooks/:id': WebhookPage },
  },
  {
    title: 'Deliveries',
    path: '/deliveries',
    icon: icons.Send,
    page: DeliveriesPage,
    within: { '/deliveries/:id': DeliveryPage },
  },
  { title: 'Events', path: '/events', icon: icons.Zap, page: EventsPage, within: { '/events/:id': EventPage } },
  { title: 'Event types', path: '/event-types', icon: icons.Tags, page: EventTypesPage },
  { title: 'Notices', path: '/notices', icon: icons.Bell, page: NoticesPage },
];

const FOR_ADMINS: Place[] = [
  {
    title: 'Policies',
    path: '/policies',
    icon: icons.SlidersHorizontal,
    page: PoliciesPage,
    within: { '/policies/:name': PolicyPage, '/new-policy': PolicyPage },
    startsGroup: true,
  },
  { title: 'Tenants', path: '/tenants', icon: icons.Users, page: TenantsPage, within: { '/tenant': TenantPage } },
  { title: 'API keys', path: '/keys', icon: icons.KeyRound, page: KeysPage },
  { title: 'Outbox', path: '/outbox', icon: icons.Inbox, page: OutboxPage },
  { title: 'Audit log', path: '/audit', icon: icons.ScrollText, page: AuditPage },
  { title: 'Settings', path: '/settings', icon: icons.Settings, page: SettingsPage },
];

const EXPLORER: Place = {
  title: 'API explorer',
  path: '/explorer',
  icon: icons.Braces,
  page: ExplorerPage,
  startsGroup: true,
};

export function usePlaces(): Place[] {
  const { canRead, isAdmin } = useAccess();
  const { opens } = useNarrowing();
  const places = [...(canRead ? FOR_READERS : []), ...(isAdmin ? FOR_ADMINS : []), ...(isPortal ? [] : [EXPLORER])];
  return places.filter(({ path }) => opens(path));
}

export function isAt(location: string, { path, within = {} }: Place): boolean {
  return location === path || location in within || (path !== '/' && location.startsWith(`${path}/`));
}
