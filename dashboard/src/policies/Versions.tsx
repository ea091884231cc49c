import { Button, Group, NativeSelect, NavLink, Paper, Grid, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { useRead } from '../api/reading.ts';
import { formatTime } from '../text/format.ts';
import { Pager } from '../ui/DataTable.tsx';
import { openDialog } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Diff } from './Diff.tsx';
import type { Policy } from './policy.ts';
import { Rollback } from './Rollback.tsx';

const ListVersions = graphql(
  `
    query PolicyVersions($name: String!, $after: String) {
      page: policyVersions(name: $name, first: 10, after: $after) {
        nodes {
          version
          written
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

type Version = ResultOf<typeof ListVersions>['page']['nodes'][number];

function Changes({ policy, of }: { policy: Policy; of: Version }): ReactNode {
  const { version, definition } = of;
  const [other, setOther] = useState(version - 1);
  const before = useRead(ReadVersion, { name: policy.name, version: other });
  const others = Array.from({ length: policy.version + 1 }, (_, index) => policy.version - index)
    .filter((each) => each !== version)
    .map((each) => ({ value: String(each), label: each > 0 ? `Version ${each}` : 'Nothing' }));
  return (
    <>
      <Group justify="space-between" mb="xs" mih={30}>
        <Group gap="xs">
          <Text fw={500}>Version {version}, against</Text>
          <NativeSelect
            size="xs"
            aria-label="Compare with"
            data={others}
            value={other}
            onChange={({ target }) => setOther(Number(target.value))}
          />
        </Group>
        {policy.source === 'SAVED' && version !== policy.version && (
          <Button onClick={() => openDialog(`Roll back to version ${version}?`, <Rollback policy={policy} to={of} />)}>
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
            <Grid.Col span={{ base: 12, md: 8 }}>
              {open && <Changes key={open.version} policy={policy} of={open} />}
            </Grid.Col>
          </Grid>
        );
      }}
    </Loaded>
  );
}
