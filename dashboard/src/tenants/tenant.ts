import { graphql, type ResultOf } from '../api/graphql.ts';
import { PageEnd } from '../api/paging.ts';

const TenantFields = graphql(`
  fragment Tenant on Tenant {
    id
    name
    contacts
    allowNetworks
    maxConcurrency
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
