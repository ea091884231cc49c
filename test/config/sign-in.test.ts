import { expect, test } from '@jest/globals';
import { resolveConfig } from '../../src/config/index.ts';

const grant = { claims: { groups: 'ops' }, scopes: ['ADMIN'] };
const signIn = { issuer: 'https://id.example.com', clientId: 'a', clientSecret: 'b', grants: [grant] };

test.each<[object, RegExp]>([
  [{ issuer: 'http://id.example.com' }, /^signIn.issuer .*must start with https/],
  [{ issuer: 'id.example.com' }, /^signIn.issuer .*must be a URL/],
  [{ clientSecret: undefined }, /^signIn.clientSecret .*must be text/],
  [{ sessionLifetime: 'long' }, /^signIn.sessionLifetime .*from 1m to 30d/],
  [{ sessionLifetime: '31d' }, /^signIn.sessionLifetime .*from 1m to 30d/],
  [{ grants: [] }, /nobody could sign in/],
  [{ grants: [{ ...grant, claims: {} }] }, /^signIn.grants\[0].claims .*would let everyone in/],
  [{ grants: [{ ...grant, claims: { groups: undefined } }] }, /claims.groups .*must be one value/],
  [{ grants: [{ ...grant, scopes: ['READ'] }] }, /must be one of EVENTS_PUBLISH/],
  [{ grants: [{ ...grant, scope: [] }] }, /^signIn.grants\[0].scope .*the nearest is scopes/],
  [{ clientID: 'a' }, /the nearest is clientId/],
])('%j is refused with its cure', (change, message) => {
  expect(() => resolveConfig({ signIn: { ...signIn, ...change } }, {})).toThrow(message);
});
