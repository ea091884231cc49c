import { createContext, use } from 'react';
import { graphql, type Named, type ResultOf } from './graphql.ts';

export const Me = graphql(`
  query Me {
    me {
      id
      name
      scopes
      tenantId
    }
  }
`);

export type Key = ResultOf<typeof Me>['me'];

/** What to show. The server decides what is allowed. */
export interface Access {
  key: Key;
  isAdmin: boolean;
  canRead: boolean;
  canWrite: boolean;
  canPublish: boolean;
  seesAllTenants: boolean;
}

export function accessOf(key: Key): Access {
  const isAdmin = key.scopes.includes('ADMIN');
  const canWrite = isAdmin || key.scopes.includes('WEBHOOKS_WRITE');
  return {
    key,
    isAdmin,
    canWrite,
    canRead: canWrite || key.scopes.includes('WEBHOOKS_READ'),
    canPublish: isAdmin || key.scopes.includes('EVENTS_PUBLISH'),
    seesAllTenants: key.tenantId === null,
  };
}

export const AccessContext = createContext<Access | null>(null);

export function useAccess(): Access {
  return use(AccessContext)!;
}

/** Whether the operator disabled the webhook, and this key may therefore neither enable it nor send to it. */
export function useIsLocked({ disabledBy }: { disabledBy: Named<'DisabledBy'> | null }): boolean {
  return !useAccess().seesAllTenants && disabledBy === 'OPERATOR';
}
