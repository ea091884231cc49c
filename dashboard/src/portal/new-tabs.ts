import { routerBase } from '../api/session.ts';
import { linkToken } from './link.ts';

/**
 * Gives the token to a page of the portal that is opened in a new tab, by a middle click or with a modifier key. The
 * links themselves do not hold it, because Copy link address would give it away.
 */
export function carryLinkToNewTabs(): void {
  function onClick(event: MouseEvent): void {
    const isForNewTab =
      event.button === 1 || (event.button === 0 && (event.ctrlKey || event.metaKey || event.shiftKey));
    const anchor = (event.target as Element).closest('a');
    const token = linkToken();
    if (!isForNewTab || !token || anchor?.origin !== location.origin) return;
    if (!`${anchor.pathname}/`.startsWith(`${routerBase}/`)) return;
    event.preventDefault();
    open(`${anchor.pathname}${anchor.search}#${new URLSearchParams({ token })}`, '_blank', 'noopener');
  }
  for (const name of ['click', 'auxclick'] as const) addEventListener(name, onClick, { capture: true });
}
