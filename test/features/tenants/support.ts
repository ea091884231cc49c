import type { Api } from '../../support/api.ts';

const TENANT = 'id name contacts allowNetworks maxConcurrency policyName policy { name } erasingSince';

export function saveTenant(api: Api, id: string, input: object = {}) {
  const query = `mutation ($id: ID!, $input: TenantInput!) { saveTenant(id: $id, input: $input) { ${TENANT} } }`;
  return api.call(query, { id, input });
}

export function findTenant(api: Api, id: string) {
  return api.call(`query ($id: ID!) { tenant(id: $id) { ${TENANT} } }`, { id });
}

/** Oldest first. */
export async function auditLog(api: Api, filter: object) {
  const query = `query ($filter: AuditFilter) {
    auditLog(filter: $filter, first: 100) { nodes { action subjectId tenantId keyId keyName details } }
  }`;
  return (await api.call(query, { filter })).nodes.reverse();
}
