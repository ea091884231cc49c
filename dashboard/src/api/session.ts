/* Which key the app uses. The portal has its own, and never reads or writes the dashboard's. */

const ADMIN_ITEM = 'hookwright.key';
const SIGN_OUT_ITEM = 'hookwright.signedOutAt';
const PORTAL_ITEM = 'hookwright.portal';

const rootPath = new URL(document.baseURI).pathname;

export const isPortal = /^portal(\/|$)/.test(location.pathname.slice(rootPath.length));
export const routerBase = isPortal ? `${rootPath}portal` : rootPath.slice(0, -1);

export function serverUrl(path: string): string {
  return new URL(path, document.baseURI).href;
}

const linkToken = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');

const isFramed = window.parent !== window;

/**
 * Takes the token out of the URL, where it could be copied by mistake, and keeps it for a reload. A frame keeps it in
 * its history: browsers may deny it storage, and the frames of one page would share theirs.
 */
function openPortal(): string | null {
  // A new link in the same tab or frame changes only the fragment, and nothing of the last tenant may stay.
  addEventListener('hashchange', () => linkToken() && location.reload());
  const given = linkToken();
  if (given) history.replaceState(isFramed ? given : null, '', location.pathname + location.search);
  if (isFramed) return history.state;
  if (given) sessionStorage.setItem(PORTAL_ITEM, given);
  return sessionStorage.getItem(PORTAL_ITEM);
}

function storedKey(): string | null {
  // No tab can reach another's storage, so each compares the last sign-out with the one that it signed in after.
  if (sessionStorage.getItem(SIGN_OUT_ITEM) !== localStorage.getItem(SIGN_OUT_ITEM))
    sessionStorage.removeItem(ADMIN_ITEM);
  return sessionStorage.getItem(ADMIN_ITEM) ?? localStorage.getItem(ADMIN_ITEM);
}

const loadedToken = isPortal ? openPortal() : storedKey();

/** The token that the page was loaded with, or null once any tab has signed out. */
export function currentToken(): string | null {
  return isPortal || storedKey() === loadedToken ? loadedToken : null;
}

/** Tells when `currentToken` may have changed. Returns the function that stops this. */
export function watchToken(onChange: () => void): () => void {
  // A page that the Back button restores has missed the storage events of its absence.
  const names = ['storage', 'pageshow'];
  names.forEach((name) => addEventListener(name, onChange));
  return () => names.forEach((name) => removeEventListener(name, onChange));
}

/** What each new entry of the history must carry. */
export const historyState = isFramed ? loadedToken : null;

/** Reloads, so that nothing read with one key is left in memory for the next. */
export function signIn(key: string, isRemembered: boolean): void {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(ADMIN_ITEM);
  (isRemembered ? localStorage : sessionStorage).setItem(ADMIN_ITEM, key);
  const lastSignOut = localStorage.getItem(SIGN_OUT_ITEM);
  if (lastSignOut) sessionStorage.setItem(SIGN_OUT_ITEM, lastSignOut);
  else sessionStorage.removeItem(SIGN_OUT_ITEM);
  location.reload();
}

/** Signs out every tab of this browser, even one that is asleep or is reopened later. */
export function signOut(): void {
  localStorage.removeItem(ADMIN_ITEM);
  localStorage.setItem(SIGN_OUT_ITEM, new Date().toISOString());
  location.reload();
}
