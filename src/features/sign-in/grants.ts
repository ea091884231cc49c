import { createHash } from 'node:crypto';
import type { Scope } from '../../entities/api-key.ts';
import { lowerAscii, type Claims } from './claims.ts';

type ClaimValue = string | number | boolean;

/** Gives `scopes` to whoever has all of `claims`. */
export interface Grant {
  claims: Record<string, ClaimValue>;
  scopes: Scope[];
}

/** A name may hold dots, as a URL does, or be a path such as `realm_access.roles`. */
function claimAt(claims: Claims, name: string): unknown {
  return claims[name] ?? name.split('.').reduce<unknown>((value, part) => (value as Claims | null)?.[part], claims);
}

function hasClaim(claims: Claims, name: string, wanted: ClaimValue): boolean {
  const value = claimAt(claims, name);
  if (name !== 'email' || typeof value !== 'string') return [value].flat().includes(wanted);
  const address = lowerAscii(String(wanted));
  return address.startsWith('*@') ? value.endsWith(address.slice(1)) : value === address;
}

export function scopesFor(grants: Grant[], claims: Claims): Scope[] {
  const matching = grants.filter((grant) =>
    Object.entries(grant.claims).every(([name, wanted]) => hasClaim(claims, name, wanted)),
  );
  return [...new Set(matching.flatMap(({ scopes }) => scopes))];
}

/** Changes with any setting that decides who gets in, and with what. */
export function fingerprintOf(settings: { issuer: string; clientId: string; grants: Grant[] }): string {
  const { issuer, clientId, grants } = settings;
  return createHash('sha256')
    .update(JSON.stringify([issuer, clientId, grants]))
    .digest('hex');
}
