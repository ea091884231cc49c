/* Which key the app uses. The portal has its own, and never reads or writes the dashboard's. */

const ADMIN_ITEM = 'hookwright.key';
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

export const token = isPortal ? openPortal() : (sessionStorage.getItem(ADMIN_ITEM) ?? localStorage.getItem(ADMIN_ITEM));

/** What each new entry of the history must carry. */
export const historyState = isFramed ? token : null;

/** Reloads, so that nothing read with one key is left in memory for the next. */
export function signIn(key: string | null, isRemembered = false): void {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(ADMIN_ITEM);
  if (key) (isRemembered ? localStorage : sessionStorage).setItem(ADMIN_ITEM, key);
  location.reload();
}
