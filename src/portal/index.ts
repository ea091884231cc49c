/* `hookwright/portal`: the host's side of an embedded portal. It runs in a browser, and loads no other file. */
import type { MessageToHost, MessageToPortal } from '../base/portal.ts';

interface Listened<Name, Event> {
  addEventListener(name: Name, listener: (event: Event) => void, options: { signal: AbortSignal }): void;
}

/** The members of an `<iframe>` that are used. They are spelled out because this package has no DOM types. */
export interface Frame extends Listened<'load', unknown> {
  src: string;
  style: { height: string };
  readonly contentWindow: { postMessage(message: unknown, origin: string): void } | null;
  readonly ownerDocument: {
    readonly defaultView: Listened<'message', { source: unknown; origin: string; data: unknown }> | null;
  };
}

export interface EmbedOptions {
  /** Asks your server for the `url` of a new portal link. It is called at the start, and before each link ends. */
  getUrl: () => Promise<string>;
  /** The page to open, as `onRoute` gave it. One that leads out of the portal is ignored. */
  route?: string | null;
  /** Hears of each page that is shown, such as `/webhooks/whk_…?tab=notices`. */
  onRoute?: (route: string) => void;
  /** Hears the height in pixels that shows everything. Default: gives the frame that height. */
  onHeight?: (height: number) => void;
  /** Hears why `getUrl` failed. It is tried again in a few seconds. Default: `console.error`. */
  onError?: (error: unknown) => void;
}

export interface EmbeddedPortal {
  navigate(route: string): void;
  /** Stops listening, and empties the frame. */
  destroy(): void;
}

const RETRY_MS = 5000;

async function linkFrom(getUrl: EmbedOptions['getUrl']): Promise<{ url: URL; token: string }> {
  const given = await getUrl();
  const token = /^https?:\/\/.+#token=(\w+)$/.exec(given)?.[1];
  if (!token) throw new TypeError('getUrl: gave no portal link. Resolve it with the url of createPortalLink, as text.');
  return { url: new URL(given), token };
}

function withRoute(link: URL, route: string): string {
  const url = new URL(link.origin + link.pathname + (route.startsWith('/') ? route : ''));
  url.hash = link.hash;
  return (url.pathname.startsWith(`${link.pathname}/`) ? url : link).href;
}

/** Shows the portal in the frame, fits the frame to it, and keeps it supplied with tokens. */
export function embedPortal(frame: Frame, options: EmbedOptions): EmbeddedPortal {
  const { getUrl, onRoute, onError = console.error } = options;
  const onHeight = options.onHeight ?? ((height) => void (frame.style.height = `${height}px`));
  const stop = new AbortController();
  const { signal } = stop;
  let origin: string | undefined;
  /** Where to go, until the portal has first said where it is. */
  let wantedRoute = options.route;
  let openedRoute: string | null | undefined;
  let isListening = false;
  let isRenewing = false;

  function send(message: MessageToPortal): void {
    if (origin && !signal.aborted) frame.contentWindow?.postMessage(message, origin);
  }

  async function open(): Promise<void> {
    try {
      const { url } = await linkFrom(getUrl);
      if (signal.aborted) return;
      origin = url.origin;
      openedRoute = wantedRoute;
      frame.src = withRoute(url, wantedRoute ?? '');
    } catch (error) {
      setTimeout(() => signal.aborted || void open(), RETRY_MS);
      onError(error);
    }
  }

  /** The portal asks again until it has a token, so a failure needs no retry here. */
  async function renew(): Promise<void> {
    if (isRenewing) return;
    isRenewing = true;
    try {
      send({ type: 'hookwright:token', token: (await linkFrom(getUrl)).token });
    } catch (error) {
      onError(error);
    } finally {
      isRenewing = false;
    }
  }

  function navigate(route: string): void {
    if (isListening) send({ type: 'hookwright:navigate', route });
    else wantedRoute = route;
  }

  function hear(message: MessageToHost | null): void {
    if (message?.type === 'hookwright:height') onHeight(message.height);
    if (message?.type === 'hookwright:token-needed') void renew();
    if (message?.type !== 'hookwright:route') return;
    const isOutdated = !isListening && wantedRoute !== openedRoute;
    isListening = true;
    if (isOutdated) navigate(wantedRoute!);
    else onRoute?.(message.route);
  }

  frame.addEventListener('load', () => send({ type: 'hookwright:connect' }), { signal });
  frame.ownerDocument.defaultView!.addEventListener(
    'message',
    (event) => {
      if (event.source === frame.contentWindow && event.origin === origin) hear(event.data as MessageToHost | null);
    },
    { signal },
  );
  void open();

  return {
    navigate,
    destroy() {
      stop.abort();
      frame.src = 'about:blank';
    },
  };
}
