import type { PortalAction, PortalSection } from '../../../src/base/portal.ts';

export const SECTIONS: Record<PortalSection, string> = {
  OVERVIEW: 'Overview',
  DELIVERIES: 'Deliveries',
  EVENTS: 'Events',
  EVENT_TYPES: 'Event types',
  NOTICES: 'Notices',
};

export const ACTIONS: Record<PortalAction, string> = {
  CREATE: 'Add',
  EDIT: 'Edit',
  DELETE: 'Delete',
  MANAGE_SECRETS: 'Manage secrets',
  SEND_TEST: 'Send tests',
  RESEND: 'Resend',
};
