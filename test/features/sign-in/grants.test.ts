import { expect, test } from '@jest/globals';
import { identify, mergeClaims, type Claims } from '../../../src/features/sign-in/claims.ts';
import { scopesFor, type Grant } from '../../../src/features/sign-in/grants.ts';

const verified = (email: string) => ({ email, email_verified: true });

test.each<[Grant['claims'], Claims, boolean]>([
  [{ groups: 'ops' }, { groups: ['dev', 'ops'] }, true],
  [{ groups: 'ops' }, { groups: 'ops' }, true],
  [{ groups: 'ops' }, { groups: 'devops' }, false],
  [{ groups: 'ops' }, { groups: ['Ops'] }, false],
  [{ groups: 'ops' }, {}, false],
  [{ groups: 'ops', hd: 'example.com' }, { groups: ['ops'] }, false],
  [{ 'realm_access.roles': 'ops' }, { realm_access: { roles: ['ops'] } }, true],
  [{ 'realm_access.roles': 'ops' }, { realm_access: null }, false],
  [{ 'https://example.com/roles': 'ops' }, { 'https://example.com/roles': ['ops'] }, true],
  [{ staff: true }, { staff: 'false' }, false],
  [{ email: 'Kim@example.com' }, verified('kim@EXAMPLE.com'), true],
  [{ email: 'kim@example.com' }, { email: 'kim@example.com', email_verified: 'true' }, true],
  [{ email: 'kim@example.com' }, { email: 'kim@example.com', email_verified: 'false' }, false],
  [{ email: 'kim@example.com' }, { email: 'kim@example.com' }, false],
  [{ email: 'kim@example.com' }, { email: ['kim@example.com'] }, false],
  [{ email: 'kim@example.com' }, verified('\u212Aim@example.com'), false],
  [{ email: '*@example.com' }, verified('kim@example.com'), true],
  [{ email: '*@example.com' }, verified('kim@notexample.com'), false],
  [{ email: '*@example.com' }, verified('kim@example.com.test'), false],
])('a grant to %j, for the claims %j, is %s', (claims, given, isGranted) => {
  expect(scopesFor([{ claims, scopes: ['ADMIN'] }], mergeClaims(given, {}))).toEqual(isGranted ? ['ADMIN'] : []);
});

test('the scopes of all matching grants add up', () => {
  const grants: Grant[] = [
    { claims: { groups: 'a' }, scopes: ['WEBHOOKS_READ'] },
    { claims: { groups: 'b' }, scopes: ['WEBHOOKS_READ', 'EVENTS_PUBLISH'] },
  ];
  expect(scopesFor(grants, { groups: ['a', 'b'] })).toEqual(['WEBHOOKS_READ', 'EVENTS_PUBLISH']);
});

test('one source cannot verify the address that the other gives', () => {
  expect(mergeClaims({ email: 'boss@example.com' }, verified('kim@example.com')).email).toBe('kim@example.com');
});

test('a name is shown only beside what identifies the person, without control characters', () => {
  expect(identify({ sub: '17', name: 'Kim\0\u202E\n' })).toEqual({ person: '17', name: 'Kim (17)' });
});
