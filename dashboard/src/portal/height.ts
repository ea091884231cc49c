/** A dialog leaves a twentieth of the frame free, above and below. */
const DIALOG_SHARE = 0.9;

/** Dialogs and menus lie outside the flow of the page, and a frame that fitted only that would cut them off. */
function neededHeight(): number {
  const all = (selector: string): Element[] => [...document.querySelectorAll(selector)];
  return Math.ceil(
    Math.max(
      document.body.getBoundingClientRect().height,
      ...all('[role=dialog]').map((dialog) => (dialog.scrollHeight + 2) / DIALOG_SHARE),
      ...all('[role=menu], [role=listbox]').map((list) => list.getBoundingClientRect().bottom + scrollY),
    ),
  );
}

/** Reports the height that shows everything, now and at each change. Returns the function that stops this. */
export function watchHeight(report: (height: number) => void): () => void {
  let last: number | undefined;
  let lastDialog: Element | null = null;
  function measure(): void {
    const height = neededHeight();
    if (height !== last) report((last = height));
    // A dialog opens at the top of the frame, which the host's page may have scrolled past.
    const dialog = document.querySelector('[role=dialog]');
    if (dialog !== lastDialog) dialog?.firstElementChild?.scrollIntoView({ block: 'nearest' });
    lastDialog = dialog;
  }
  const sizes = new ResizeObserver(measure);
  const changes = new MutationObserver(measure);
  sizes.observe(document.body);
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ['open', 'style'] });
  measure();
  return () => [sizes, changes].forEach((observer) => observer.disconnect());
}
