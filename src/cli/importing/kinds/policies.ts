import { onlyField } from '../../../client/api.ts';
import { checked, deletion, differences, firstOfEach, type KindPlan, type Planning, type Step } from '../changes.ts';
import type { DesiredPolicy, Entry } from '../state.ts';

const DRAFT =
  'query ($name: String!, $definition: JSONText!) { draftPolicy(name: $name, definition: $definition) { written } }';
const SAVE = `mutation ($name: String!, $definition: JSONText!, $confirmDeletion: Boolean) {
  savePolicy(name: $name, definition: $definition, confirmDeletion: $confirmDeletion) { name }
}`;
const DELETE = 'mutation ($name: String!) { deletePolicy(name: $name) { name } }';

interface Stored {
  name: string;
  source: string;
  written: string;
}

const parse = (json: string): { extends?: string } => Object(JSON.parse(json));

/** The names, each after the one that it extends. */
function parentsFirst(definitions: Map<string, string>): string[] {
  const seen = new Set<string>();
  const visit = (name?: string): string[] => {
    if (name === undefined || !definitions.has(name) || seen.has(name)) return [];
    seen.add(name);
    return [...visit(parse(definitions.get(name)!).extends), name];
  };
  return [...definitions.keys()].flatMap(visit);
}

export async function planPolicies(planning: Planning, entries: Entry<DesiredPolicy>[]): Promise<KindPlan> {
  const { client, flags, pending } = planning;
  const listed = onlyField<Stored[]>(await client.request('{ policies { name source written } }'));
  const existing = new Map(listed.map((policy) => [policy.name, policy]));
  const wanted = firstOfEach(
    planning,
    entries,
    ({ name }) => name.trim(),
    () => 'name',
  );
  const saves: Step[][] = [];
  let unchanged = 0;
  for (const name of parentsFirst(new Map([...wanted].map(([name, { input }]) => [name, input.definition])))) {
    const entry = wanted.get(name)!;
    const { definition } = entry.input;
    const current = existing.get(name);
    const parent = parse(definition).extends;
    // A parent that is not saved yet cannot be extended, so the rest of the definition is checked without it.
    const newParent = parent !== undefined && pending.policies.has(parent) ? { extends: parent } : null;
    const checkable = newParent ? JSON.stringify({ ...parse(definition), extends: undefined }) : definition;
    const draft = await checked(planning, entry, () => client.request(DRAFT, { name, definition: checkable }));
    if (!current) pending.policies.add(name);
    if (!draft) continue;
    const written = { ...newParent, ...parse(onlyField<Stored>(draft).written) };
    const fields = differences(current && parse(current.written), written);
    const run = (): Promise<unknown> =>
      client.request(SAVE, { name, definition, confirmDeletion: flags.confirmDeletion });
    if (current && fields.length === 0) unchanged++;
    else saves.push([{ changes: [{ action: current ? 'update' : 'create', kind: 'policy', name, fields }], run }]);
  }
  const unwanted = flags.prune ? listed.filter(({ name, source }) => source === 'SAVED' && !wanted.has(name)) : [];
  const deletions = parentsFirst(new Map(unwanted.map(({ name, written }) => [name, written])))
    .reverse()
    .map((name) => [deletion('policy', name, () => client.request(DELETE, { name }))]);
  return { saves, deletions, unchanged };
}
