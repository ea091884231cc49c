import type { Api } from '../../support/api.ts';

interface LinkOptions {
  expiresIn?: string;
  readOnly?: boolean;
  hide?: string[];
  allow?: string[];
}

export function createLink(maker: Api, tenantId: string, options: LinkOptions = {}) {
  return maker.call(
    `mutation ($tenantId: ID!, $expiresIn: Duration, $readOnly: Boolean, $hide: [PortalSection!], $allow: [PortalAction!]) {
      createPortalLink(tenantId: $tenantId, expiresIn: $expiresIn, readOnly: $readOnly, hide: $hide, allow: $allow) {
        id url token expiresAt
      }
    }`,
    { tenantId, ...options },
  );
}
