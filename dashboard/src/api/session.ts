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

/** Takes the token out of the address bar, where it could be copied by mistake, and keeps it for this tab alone. */
function openPortal(): string | null {
  // A new link in the same tab or frame changes only the fragment, and nothing of the last tenant may stay.
  addEventListener('hashchange', () => linkToken() && location.reload());
  const given = linkToken();
  if (given) history.replaceState(null, '', location.pathname + location.search);
  // Frames of one tab share their storage, so each goes by its name.
  window.name ||= `portal-${Math.random()}`;
  const item = `${PORTAL_ITEM}.${window.name}`;
  try {
    if (given) sessionStorage.setItem(item, given);
    return sessionStorage.getItem(item);
  } catch {
    // A browser may deny storage to a frame from another site.
    return given;
  }
}

export const token = isPortal ? openPortal() : (sessionStorage.getItem(ADMIN_ITEM) ?? localStorage.getItem(ADMIN_ITEM));

/** Reloads, so that nothing read with one key is left in memory for the next. */
export function signIn(key: string | null, isRemembered = false): void {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(ADMIN_ITEM);
  if (key) (isRemembered ? localStorage : sessionStorage).setItem(ADMIN_ITEM, key);
  location.reload();
}
