import { Button, Group, NavLink, Paper, Grid, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { formatTime } from '../text/format.ts';
import { Pager } from '../ui/DataTable.tsx';
import { confirm, type Consent } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Diff } from './Diff.tsx';
import type { Policy } from './policy.ts';

const ListVersions = graphql(
  `
    query PolicyVersions($name: String!, $after: String) {
      page: policyVersions(name: $name, first: 10, after: $after) {
        nodes {
          version
          definition
          author
          cause
          createdAt
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

const ReadVersion = graphql(`
  query PolicyVersion($name: String!, $version: Int!) {
    policyVersion(name: $name, version: $version) {
      definition
    }
  }
`);

const Rollback = graphql(`
  mutation RollbackPolicy($name: String!, $version: Int!, $expectedVersion: Int, $confirmDeletion: Boolean) {
    rollbackPolicy(
      name: $name
      version: $version
      expectedVersion: $expectedVersion
      confirmDeletion: $confirmDeletion
    ) {
      version
    }
  }
`);

type Version = ResultOf<typeof ListVersions>['page']['nodes'][number];

function Changes({ policy, of: { version, definition } }: { policy: Policy; of: Version }): ReactNode {
  const { name, source, version: expectedVersion } = policy;
  const before = useRead(ReadVersion, { name, version: version - 1 });
  async function rollBack(consent: Consent): Promise<string> {
    const { rollbackPolicy } = await request(Rollback, { name, version, expectedVersion, ...consent });
    return `Saved as version ${rollbackPolicy.version}`;
  }
  return (
    <>
      <Group justify="space-between" mb="xs" mih={30}>
        <Text fw={500}>{version > 1 ? `Version ${version}, against version ${version - 1}` : 'Version 1'}</Text>
        {source === 'SAVED' && version !== expectedVersion && (
          <Button
            onClick={() => confirm('Roll back', `What version ${version} wrote is saved as a new version.`, rollBack)}
          >
            Roll back to this
          </Button>
        )}
      </Group>
      <Loaded query={before}>
        {({ policyVersion }) => <Diff before={policyVersion?.definition ?? '{}'} after={definition} />}
      </Loaded>
    </>
  );
}

export function Versions({ policy }: { policy: Policy }): ReactNode {
  const list = useList(ListVersions, { name: policy.name });
  const [chosen, setChosen] = useState<number>();
  return (
    <Loaded query={list.query}>
      {({ page: { nodes } }) => {
        const open = nodes.find(({ version }) => version === chosen) ?? nodes[0];
        return (
          <Grid gap="lg">
            <Grid.Col span={{ base: 12, md: 4 }}>
              <Paper className="table" mb="xs">
                {nodes.map(({ version, cause, author, createdAt }) => (
                  <NavLink
                    key={version}
                    component="button"
                    className="step"
                    aria-pressed={version === open?.version}
                    onClick={() => setChosen(version)}
                    label={`Version ${version}: ${cause}`}
                    description={[formatTime(createdAt), author].filter(Boolean).join(' · ')}
                  />
                ))}
              </Paper>
              <Pager list={list} />
            </Grid.Col>
            <Grid.Col span={{ base: 12, md: 8 }}>{open && <Changes policy={policy} of={open} />}</Grid.Col>
          </Grid>
        );
      }}
    </Loaded>
  );
}
