import { migration } from './migration.ts';

export const portalLinks = migration(
  'PortalLinks1798848000019',
  `
  alter table api_key add hidden_sections text[], add allowed_actions text[];
  `,
);
