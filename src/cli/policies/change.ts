import type { Command } from 'commander';
import { apiCommand, wholeNumber, type ApiFlags } from '../shared/command.ts';
import { usageError } from '../shared/errors.ts';
import { show } from '../shared/output.ts';
import { ask, MAX_INT, readPolicyFile, type PolicySummary } from './shared.ts';

interface ChangeFlags extends ApiFlags {
  confirmDeletion?: boolean;
  expectedVersion?: number;
}

interface AssignFlags extends ChangeFlags {
  tenant?: string;
  webhook?: string;
  default?: boolean;
  clear?: boolean;
}

function changeCommand(name: string, description: string, examples: string[]): Command {
  return apiCommand(name, description, examples).option(
    '--confirm-deletion',
    'go ahead although retention will delete existing rows sooner',
  );
}

function versionCommand(name: string, description: string, examples: string[]): Command {
  return changeCommand(name, description, examples)
    .argument('<name>', 'the policy')
    .option('--expected-version <number>', 'refuse unless it is at this version (0: new)', wholeNumber(0, MAX_INT));
}

/** Calls a mutation that makes a version, and that takes one argument beside the name and the safeguards. */
async function makeVersion(
  mutation: string,
  [argument, type, value]: [string, string, unknown],
  name: string,
  flags: ChangeFlags,
): Promise<void> {
  const policy = await ask<PolicySummary>(
    flags,
    `mutation ($name: String!, $value: ${type}, $expected: Int, $confirm: Boolean) {
      ${mutation}(name: $name, ${argument}: $value, expectedVersion: $expected, confirmDeletion: $confirm) { name version }
    }`,
    { name, value, expected: flags.expectedVersion, confirm: flags.confirmDeletion },
  );
  show(flags, policy, ({ name, version }) => `Saved ${name} as version ${version}.`);
}

export const saveCommand = versionCommand('save', 'Create a policy, or its next version, from a file.', [
  'hookwright policy save weekly weekly.json',
  'hookwright policy save weekly weekly.json --expected-version 3 --confirm-deletion',
])
  .argument('<file>', 'JSON, which may have comments; - for standard input')
  .action(async (name: string, file: string, flags: ChangeFlags) => {
    await makeVersion(
      'savePolicy',
      ['definition', 'JSONText!', JSON.stringify(await readPolicyFile(file))],
      name,
      flags,
    );
  });

export const rollbackCommand = versionCommand('rollback', 'Save an earlier version of a policy as its next one.', [
  'hookwright policy rollback weekly 2',
])
  .argument('<version>', 'the version to go back to', wholeNumber(1, MAX_INT))
  .action((name: string, version: number, flags: ChangeFlags) =>
    makeVersion('rollbackPolicy', ['version', 'Int!', version], name, flags),
  );

export const deleteCommand = apiCommand('delete', 'Delete a saved policy that is neither assigned nor extended.', [
  'hookwright policy delete weekly',
])
  .argument('<name>', 'the policy')
  .action(async (name: string, flags: ApiFlags) => {
    const query = 'mutation ($name: String!) { deletePolicy(name: $name) { name version } }';
    show(flags, await ask<PolicySummary>(flags, query, { name }), (policy) => `Deleted ${policy.name}.`);
  });

async function assign(name: string | null, flags: AssignFlags): Promise<PolicySummary> {
  const variables = { name, confirm: flags.confirmDeletion, id: flags.webhook ?? flags.tenant };
  if (flags.webhook === undefined) {
    const query = `mutation ($name: String, $id: ID, $asDefault: Boolean, $confirm: Boolean) {
      assignPolicy(name: $name, tenantId: $id, asDefault: $asDefault, confirmDeletion: $confirm) { name version }
    }`;
    return ask(flags, query, { ...variables, asDefault: flags.default });
  }
  const query = `mutation ($name: String, $id: ID!, $confirm: Boolean) {
    updateWebhook(id: $id, input: { policy: $name }, confirmDeletion: $confirm) { policy { name version } }
  }`;
  return (await ask<{ policy: PolicySummary }>(flags, query, variables)).policy;
}

export const assignCommand = changeCommand('assign', 'Assign a policy to a webhook, to a tenant or as the default.', [
  'hookwright policy assign weekly --tenant acme',
  'hookwright policy assign strict --default',
  'hookwright policy assign --clear --webhook whk_1k9x3',
])
  .argument('[name]', 'the policy')
  .option('--webhook <id>', 'to this webhook')
  .option('--tenant <id>', 'to this tenant')
  .option('--default', 'as the default')
  .option('--clear', 'take the assignment off, in place of a name')
  .action(async (name: string | undefined, flags: AssignFlags) => {
    const { webhook, tenant } = flags;
    if ([webhook, tenant, flags.default].filter((target) => target !== undefined).length !== 1) {
      throw usageError('Give exactly one of --webhook, --tenant and --default.');
    }
    if ((name === undefined) === !flags.clear) throw usageError("Give either a policy's name or --clear.");
    const place = flags.default ? 'by default' : `for ${webhook ?? tenant}`;
    show(flags, await assign(name ?? null, flags), (policy) => `${policy.name} is in force ${place}.`);
  });

export const confirmRetentionCommand = changeCommand(
  'confirm-retention',
  'Put in force a shorter retention from the config file.',
  ['hookwright policy confirm-retention', 'hookwright policy confirm-retention --confirm-deletion'],
).action(async (flags: ChangeFlags) => {
  const query = 'mutation ($confirm: Boolean) { confirmRetention(confirmDeletion: $confirm) }';
  const isShortened = await ask<boolean>(flags, query, { confirm: flags.confirmDeletion });
  show(flags, { isShortened }, () =>
    isShortened ? 'The shorter retention is in force.' : "The service's configuration has nothing to confirm.",
  );
});
