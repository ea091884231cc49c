import type { ConfigFile } from '../../src/config/define.ts';

/** For sessions that a test starts itself. The provider is asked only when someone signs in, so none need exist. */
export const signInWith = (clientSecret: string): ConfigFile => ({
  publicUrl: 'https://hooks.example.com',
  signIn: {
    issuer: 'https://id.invalid',
    clientId: 'hookwright',
    clientSecret,
    grants: [{ claims: { groups: 'platform' }, scopes: ['ADMIN'] }],
  },
});
