/* Which key the app uses. The portal has its own, and never reads or writes the dashboard's. */

import { SESSION_PREFIX, SIGN_IN_FAILURES } from '../../../src/base/sign-in.ts';
import { linkToken, openLink } from '../portal/link.ts';

const ADMIN_ITEM = 'hookwright.key';
const SIGN_OUT_ITEM = 'hookwright.signedOutAt';
/** Begins the name of each item that holds unsaved typing. Signing out removes these too. */
export const TYPED_PREFIX = 'hookwright.typed.';

const rootPath = new URL(document.baseURI).pathname;

export const isPortal = /^portal(\/|$)/.test(location.pathname.slice(rootPath.length));
export const routerBase = isPortal ? `${rootPath}portal` : rootPath.slice(0, -1);

export function serverUrl(path: string): string {
  return new URL(path, document.baseURI).href;
}

function storedKey(): string | null {
  // No tab can reach another's storage, so each compares the last sign-out with the one that it signed in after.
  const lastSignOut = localStorage.getItem(SIGN_OUT_ITEM);
  if (sessionStorage.getItem(SIGN_OUT_ITEM) !== lastSignOut) {
    const typed = Object.keys(sessionStorage).filter((item) => item.startsWith(TYPED_PREFIX));
    for (const item of [ADMIN_ITEM, SIGN_OUT_ITEM, ...typed]) sessionStorage.removeItem(item);
    if (lastSignOut) sessionStorage.setItem(SIGN_OUT_ITEM, lastSignOut);
  }
  return sessionStorage.getItem(ADMIN_ITEM) ?? localStorage.getItem(ADMIN_ITEM);
}

if (isPortal) openLink();
const loadedToken = isPortal ? null : storedKey();

/** The token that the page was loaded with, or null once any tab has signed out. */
export function currentToken(): string | null {
  if (isPortal) return linkToken();
  return storedKey() === loadedToken ? loadedToken : null;
}

/** Tells when `currentToken` may have changed. Returns the function that stops this. */
export function watchToken(onChange: () => void): () => void {
  // A page that the Back button restores has missed the storage events of its absence.
  const names = ['storage', 'pageshow'];
  names.forEach((name) => addEventListener(name, onChange));
  return () => names.forEach((name) => removeEventListener(name, onChange));
}

/** Takes the reason out of the URL, so that a reload does not repeat it. */
function takeSignInFailure(): Error | null {
  const failure = Object.entries(SIGN_IN_FAILURES).find(([name]) => location.hash === `#sign-in=${name}`);
  if (!failure) return null;
  history.replaceState(null, '', location.pathname + location.search);
  return new Error(failure[1]);
}

/** Why the provider's sign-in, from which the browser has just come back, gave no session. */
export const signInFailure = isPortal ? null : takeSignInFailure();

/** Whether another tab has signed in since this one was loaded. */
export function hasNewerSignIn(): boolean {
  return ![null, loadedToken].includes(storedKey());
}

function keep(key: string, storage: Storage): void {
  for (const each of [localStorage, sessionStorage]) each.removeItem(ADMIN_ITEM);
  storage.setItem(ADMIN_ITEM, key);
  const lastSignOut = localStorage.getItem(SIGN_OUT_ITEM);
  if (lastSignOut) sessionStorage.setItem(SIGN_OUT_ITEM, lastSignOut);
  else sessionStorage.removeItem(SIGN_OUT_ITEM);
}

/** Ends the browser's session on the server, if it has one. Should that fail, the cookie is useless without its token. */
function endSession(): void {
  const token = localStorage.getItem(ADMIN_ITEM);
  if (!token?.startsWith(SESSION_PREFIX)) return;
  // `keepalive` lets the request outlast the reload that follows.
  const options = { method: 'POST', headers: { authorization: `Bearer ${token}` }, keepalive: true };
  fetch(serverUrl('auth/sign-out'), options).catch(() => {});
}

/** Reloads, so that nothing read with one key is left in memory for the next. */
export function signIn(key: string, isRemembered: boolean): void {
  endSession();
  keep(key, isRemembered ? localStorage : sessionStorage);
  location.reload();
}

/** Leaves for the provider. `token` then stands in for a key, and works only beside the cookie that sign-in sets. */
export function signInThrough(providerUrl: string, token: string): void {
  keep(token, localStorage);
  location.assign(providerUrl);
}

/** Signs out every tab of this browser, even one that is asleep or is reopened later. */
export function signOut(): void {
  endSession();
  localStorage.removeItem(ADMIN_ITEM);
  localStorage.setItem(SIGN_OUT_ITEM, new Date().toISOString());
  location.reload();
}
