import { graphql, type ResultOf } from '../api/graphql.ts';
import { PageEnd } from '../api/paging.ts';
import { badField, request } from '../api/request.ts';

const TenantFields = graphql(`
  fragment Tenant on Tenant {
    id
    name
    contacts
    allowNetworks
    maxConcurrency
    grantedEvents
    policyName
    erasingSince
    createdAt
    policy {
      name
    }
  }
`);

export type Tenant = ResultOf<typeof TenantFields>;

export const ListTenants = graphql(
  `
    query Tenants($search: String, $after: String) {
      page: tenants(filter: { search: $search }, after: $after) {
        nodes {
          ...Tenant
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [TenantFields, PageEnd],
);

export const ReadTenant = graphql(
  `
    query Tenant($id: ID!) {
      tenant(id: $id) {
        ...Tenant
      }
    }
  `,
  [TenantFields],
);

/** The API makes a tenant of any id that it is given, so a form checks first that the id is no typo. Needs ADMIN. */
export async function checkTenantExists(typed: string): Promise<void> {
  const id = typed.trim();
  if (id === '' || (await request(ReadTenant, { id })).tenant) return;
  throw badField('tenantId', `There is no "${id}". Check the spelling, or add it under Tenants first.`);
}
