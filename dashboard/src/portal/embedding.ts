import { useEffect } from 'react';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { watchHeight } from './height.ts';
import { onHostMessage, tellHost, useHasHost } from './host.ts';

/** Keeps the host's page informed of the height and the route, and goes where it asks. */
export function useEmbedding(): void {
  const hasHost = useHasHost();
  const [path, navigate] = useLocation();
  const route = path + useSearch();

  useEffect(() => {
    if (hasHost) return watchHeight((height) => tellHost({ type: 'hookwright:height', height }));
  }, [hasHost]);

  useEffect(() => tellHost({ type: 'hookwright:route', route }), [hasHost, route]);

  useEffect(
    () =>
      onHostMessage((message) => {
        if (message.type === 'hookwright:navigate' && isRoute(message.route))
          navigate(message.route, { replace: true });
      }),
    [navigate],
  );
}

/** Whether it is a path that stays within the portal. */
function isRoute(route: unknown): boolean {
  return typeof route === 'string' && new URL(`/portal${route}`, location.href).pathname.startsWith('/portal/');
}
