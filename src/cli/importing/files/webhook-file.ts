import type { CreateWebhookInput } from '../../../client/generated/schema.ts';
import type { Hookwright } from '../../../client/index.ts';
import { CommandError } from '../../shared/errors.ts';
import { nameOfInput, readLines } from '../../shared/input.ts';
import type { DesiredState, Problem } from '../state.ts';
import { readCsv } from './csv.ts';
import { attempt, fetchInputTypes, readInput } from './inputs.ts';
import { parseJson } from './json.ts';
import type { Value } from './values.ts';

/** No line of a CSV starts so, since a quote in a cell is doubled. */
const STARTS_AN_OBJECT = /^\s*\{\s*"\w/;

function readJsonLines(lines: string[], problems: Problem[]): { origin: string; fields: Value }[] {
  return lines.flatMap((text, index) => {
    const origin = `line ${index + 1}`;
    return text.trim() ? attempt(problems, origin, () => ({ origin, fields: parseJson('entry', text) })) : [];
  });
}

/** CSV or JSON Lines. */
export async function readWebhookFile(client: Hookwright, path: string): Promise<DesiredState> {
  const lines: string[] = [];
  // Some spreadsheets end each line with a lone CR.
  for await (const { text } of readLines(path)) for (const line of text.split('\r')) lines.push(line);
  const start = lines.find((line) => line.trim())?.trim();
  if (!start) throw new CommandError(`${nameOfInput(path)} is empty.`);
  if (/^(\[\s*(\{|\]|$)|\{$)/.test(start)) {
    throw new CommandError(
      `${nameOfInput(path)} must have one whole JSON object on each line. "jq -c '.[]'" makes that of a list.`,
    );
  }
  const type = (await fetchInputTypes(client))('CreateWebhookInput');
  const problems: Problem[] = [];
  const rows = lines.some((line) => STARTS_AN_OBJECT.test(line))
    ? readJsonLines(lines, problems)
    : readCsv(lines, Object.keys(type.getFields()), ['url', 'destination'], problems);
  const webhooks = rows.flatMap(({ origin, fields }) =>
    attempt(problems, origin, () => ({ origin, input: readInput<CreateWebhookInput>(type, fields) })),
  );
  return { webhooks, problems };
}
