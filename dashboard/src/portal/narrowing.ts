import { createContext, use } from 'react';
import { PORTAL_ACTIONS, type PortalAction, type PortalSection } from '../../../src/base/portal.ts';

export interface Narrowing {
  hidden: readonly PortalSection[];
  allowed: readonly PortalAction[];
}

/** What a portal link leaves out, beside what its scopes do. The server enforces it; this only spares the refusals. */
export const NarrowingContext = createContext<Narrowing>({ hidden: [], allowed: PORTAL_ACTIONS });

const SECTION_AT: Record<string, PortalSection> = {
  '': 'OVERVIEW',
  deliveries: 'DELIVERIES',
  events: 'EVENTS',
  'event-types': 'EVENT_TYPES',
  notices: 'NOTICES',
};

export function useNarrowing(): {
  shows: (section: PortalSection) => boolean;
  /** Whether the page at this path is shown. */
  opens: (href: string) => boolean;
  allows: (action: PortalAction) => boolean;
} {
  const { hidden, allowed } = use(NarrowingContext);
  const shows = (section?: PortalSection): boolean => !section || !hidden.includes(section);
  return {
    shows,
    opens: (href) => shows(SECTION_AT[href.split(/[/?]/)[1]!]),
    allows: (action) => allowed.includes(action),
  };
}
