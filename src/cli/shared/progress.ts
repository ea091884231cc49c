import { note, oneLine, safe } from './output.ts';

const CLEAR_LINE = '\r\x1b[K';

/** Shows on standard error what `work` last reported: in place on a terminal, and every five seconds in a log. */
export async function withProgress<Result>(
  work: (report: (status: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let status = '';
  const draw = (): void => {
    if (!status) return;
    if (stderr.isTTY) stderr.write(CLEAR_LINE + safe(oneLine(status)).slice(0, stderr.columns - 1));
    else note(status);
  };
  const timer = setInterval(draw, stderr.isTTY ? 200 : 5000);
  try {
    return await work((text) => (status = text));
  } finally {
    clearInterval(timer);
    if (stderr.isTTY && status) stderr.write(CLEAR_LINE);
  }
}
