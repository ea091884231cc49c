/* global document, history, location */
import { embedPortal } from 'hookwright/portal';

const portal = embedPortal(document.querySelector('iframe'), {
  async getUrl() {
    const response = await fetch('/portal-link', { method: 'POST' });
    if (!response.ok) throw new Error(`No portal link: status ${response.status}`);
    return response.text();
  },
  // Notice emails add `route` to `portal.linkUrl`. Keeping it current makes a reload or a bookmark work too.
  route: new URLSearchParams(location.search).get('route'),
  onRoute: (route) => history.replaceState(null, '', `?${new URLSearchParams({ route })}`),
});

document.querySelector('button').addEventListener('click', () => portal.navigate('/deliveries?status=FAILED'));
