/* The token of the portal's link. A frame keeps it in its history: browsers may deny it storage, and the frames of one
   page would share theirs. A tab keeps it in its session storage. */

const ITEM = 'hookwright.portal';

export const isFramed = window.parent !== window;

const watchers = new Set<() => void>();
let token: string | null = null;

const tokenInUrl = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');

export const linkToken = (): string | null => token;

/** What each new entry of the history must carry. */
export const historyState = (): string | null => (isFramed ? token : null);

/** Uses this token from now on, and after a reload. */
export function keepLink(fresh: string): void {
  token = fresh;
  history.replaceState(historyState(), '', location.pathname + location.search);
  if (!isFramed) sessionStorage.setItem(ITEM, fresh);
  watchers.forEach((watcher) => watcher());
}

/** Tells when the token has been replaced. Returns the function that stops this. */
export function watchLink(onChange: () => void): () => void {
  watchers.add(onChange);
  return () => watchers.delete(onChange);
}

/** Takes the token out of the URL, where it could be copied by mistake, or finds the one from before a reload. */
export function openLink(): void {
  // A new link in the same tab or frame changes only the fragment, and nothing of the last tenant may stay.
  addEventListener('hashchange', () => tokenInUrl() && location.reload());
  const given = tokenInUrl();
  if (given) keepLink(given);
  else token = isFramed ? history.state : sessionStorage.getItem(ITEM);
}
