import type { Api } from '../../support/api.ts';

export function createLink(maker: Api, tenantId: string, options: { expiresIn?: string; readOnly?: boolean } = {}) {
  return maker.call(
    `mutation ($tenantId: ID!, $expiresIn: Duration, $readOnly: Boolean) {
      createPortalLink(tenantId: $tenantId, expiresIn: $expiresIn, readOnly: $readOnly) { id url token expiresAt }
    }`,
    { tenantId, ...options },
  );
}
