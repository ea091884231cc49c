import { formatDuration } from '../../base/duration.ts';
import type { ScheduledAttempt } from '../../policies/index.ts';
import { apiCommand, wholeNumber, type ApiFlags } from '../shared/command.ts';
import { CommandError } from '../shared/errors.ts';
import { print, show, table } from '../shared/output.ts';
import { ask, MAX_INT, type PolicySummary } from './shared.ts';

interface Listed extends PolicySummary {
  source: string;
  selectable: boolean;
  problems: string[];
  schedule: ScheduledAttempt[];
}

interface Version extends PolicySummary {
  written: string;
  definition: string;
  author: string | null;
  cause: string;
  createdAt: string;
}

const LISTED = 'name version source selectable problems schedule { number delaySeconds elapsedSeconds }';
const VERSION = 'name version written definition author cause createdAt';

const seconds = (amount: number): string => formatDuration(amount * 1000);
const indented = (json: string): string => JSON.stringify(JSON.parse(json), null, 2);

export const listCommand = apiCommand('list', 'List the policies.', ['hookwright policy list']).action(
  async (flags: ApiFlags) => {
    show(flags, await ask<Listed[]>(flags, `{ policies { ${LISTED} } }`), (policies) =>
      table(policies, {
        name: ({ name }) => name,
        version: ({ version }) => version,
        source: ({ source }) => source.toLowerCase(),
        attempts: ({ schedule }) => schedule.length,
        'last after': ({ schedule }) => seconds(schedule.at(-1)!.elapsedSeconds),
        selectable: ({ selectable }) => (selectable ? 'yes' : 'no'),
        problem: ({ problems }) => problems[0],
      }),
    );
  },
);

function describe(policy: Version | (Listed & Pick<Version, 'definition'>), versions: Version[]): string {
  const history = table(versions, {
    version: ({ version }) => version,
    made: ({ createdAt }) => createdAt,
    by: ({ author }) => author,
    cause: ({ cause }) => cause,
  });
  const parts = [`${policy.name}, version ${policy.version}`, indented(policy.definition)];
  if ('schedule' in policy) {
    const schedule = table(policy.schedule, {
      attempt: ({ number }) => number,
      delay: ({ delaySeconds }) => seconds(delaySeconds),
      elapsed: ({ elapsedSeconds }) => seconds(elapsedSeconds),
    });
    parts.push(...policy.problems.map((problem) => `Problem: ${problem}`), schedule);
  }
  return [...parts, history].join('\n\n');
}

export const showCommand = apiCommand('show', "Show a policy's definition, schedule and latest versions.", [
  'hookwright policy show standard',
  'hookwright policy show weekly 2',
  'hookwright policy show weekly --written > weekly.json',
])
  .argument('<name>', 'the policy')
  .argument('[version]', 'an earlier version', wholeNumber(1, MAX_INT))
  .option('--written', 'print only the definition as it was written, for "policy save"')
  .action(async (name: string, version: number | undefined, flags: ApiFlags & { written?: boolean }) => {
    const query = version
      ? `query ($name: String!) { policyVersion(name: $name, version: ${version}) { ${VERSION} } }`
      : `query ($name: String!) { policy(name: $name) { ${LISTED} written definition } }`;
    const policy = await ask<(Listed & Version) | null>(flags, query, { name });
    if (!policy) {
      const missing = version ? `version ${version} of a policy` : 'policy';
      throw new CommandError(`There is no ${missing} "${name}". See "hookwright policy list".`);
    }
    if (flags.written) return print(indented(policy.written));
    const { nodes: versions } = await ask<{ nodes: Version[] }>(
      flags,
      'query ($name: String!) { policyVersions(name: $name, first: 20) { nodes { version author cause createdAt } } }',
      { name },
    );
    const parsed = {
      written: JSON.parse(policy.written) as unknown,
      definition: JSON.parse(policy.definition) as unknown,
    };
    show(flags, { ...policy, ...parsed, versions }, () => describe(policy, versions));
  });
