import { onlyField } from '../../../client/api.ts';
import type { SaveEventTypeInput } from '../../../client/generated/schema.ts';
import { checked, deletion, differences, firstOfEach, type KindPlan, type Planning, type Step } from '../changes.ts';
import type { Entry } from '../state.ts';

const FIELDS = 'name description example schema restricted deprecated';
const SAVE = `mutation ($input: SaveEventTypeInput!, $dryRun: Boolean) {
  saveEventType(input: $input, dryRun: $dryRun) { ${FIELDS} }
}`;
const DELETE = 'mutation ($name: String!) { deleteEventType(name: $name) { name } }';

/** With its JSON parsed, so that the difference can point into a schema, and another layout is no change. */
function comparable({ description, example, schema, restricted, deprecated }: SaveEventTypeInput): object {
  const parsed = (json?: string | null): unknown => json && JSON.parse(json);
  return {
    description,
    example: parsed(example),
    schema: parsed(schema),
    restricted: restricted || null,
    deprecated: deprecated || null,
  };
}

export async function planEventTypes(planning: Planning, entries: Entry<SaveEventTypeInput>[]): Promise<KindPlan> {
  const { client, flags } = planning;
  const listed = onlyField<SaveEventTypeInput[]>(await client.request(`{ eventTypes { ${FIELDS} } }`));
  const existing = new Map(listed.map((type) => [type.name, type]));
  const wanted = firstOfEach(
    planning,
    entries,
    ({ name }) => name.trim(),
    () => 'name',
  );
  const steps: Step[] = [];
  let unchanged = 0;
  for (const [name, entry] of wanted) {
    planning.report(`Checking the event type ${name}`);
    const save = async (dryRun: boolean): Promise<SaveEventTypeInput> =>
      onlyField(await client.request(SAVE, { input: entry.input, dryRun }));
    const draft = await checked(planning, entry, () => save(true));
    if (!draft) continue;
    const current = existing.get(name);
    const fields = differences(current && comparable(current), comparable(draft));
    const action = current ? 'update' : 'create';
    if (current && fields.length === 0) unchanged++;
    else steps.push({ changes: [{ action, kind: 'event type', name, fields }], run: () => save(false) });
  }
  const unwanted = flags.prune ? listed.filter(({ name }) => !wanted.has(name)) : [];
  for (const { name } of unwanted.filter(({ restricted }) => restricted)) {
    const message =
      'is restricted, and pruning it would open its events to every tenant. Keep it in the file, or apply it with restricted: false first.';
    planning.problems.push({ origin: `event type ${name}`, message });
  }
  const deletions = unwanted.map(({ name }) => deletion('event type', name, () => client.request(DELETE, { name })));
  return { saves: [steps], deletions: [deletions], unchanged };
}
