import { migration } from './migration.ts';

export const portalLinks = migration('PortalLinks1798848000019', '');
