/** Sign-in by OpenID Connect. It ends in a session, which the keys feature checks. */
export type { SignInDeps, SignInSettings } from './deps.ts';
export { beginSignIn, finishSignIn, SIGN_IN_WITHIN_MS } from './flow.ts';
export { fingerprintOf } from './grants.ts';
export { Provider } from './provider.ts';
