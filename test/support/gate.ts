/**
 * Holds whatever awaits `opened` until the test calls `open`. Given to a receiver as its answer, it holds each request
 * and then responds with the status that `open` was given, or 200.
 */
export function gate() {
  let open!: (status?: number) => void;
  const opened = new Promise<number | undefined>((resolve) => (open = resolve));
  return Object.assign(async () => (await opened) ?? 200, { open, opened });
}
