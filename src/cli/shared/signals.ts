/** Aborts at the first Ctrl-C or SIGTERM, so that the command can tidy up. Later ones are ignored. */
export function interruption(...others: NodeJS.Signals[]): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', ...others]) process.on(name, () => controller.abort());
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
}
