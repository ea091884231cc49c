import { Alert, Badge, Button, Menu, Stack, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { graphql } from '../api/graphql.ts';
import { queryClient, useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { indentJson } from '../text/indent.ts';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { Missing } from '../ui/Empty.tsx';
import { policyHref } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { MoreMenu } from '../ui/MoreMenu.tsx';
import { Page } from '../ui/Page.tsx';
import { PageTabs } from '../ui/PageTabs.tsx';
import { AssignPolicy } from './AssignPolicy.tsx';
import { Backtest } from './Backtest.tsx';
import { Diff } from './Diff.tsx';
import { useEdit } from './edit.ts';
import { Editor } from './Editor.tsx';
import type { Values } from './form/schema.ts';
import { ListPolicies, SOURCES, type Policy } from './policy.ts';
import { SavePolicy } from './SavePolicy.tsx';
import { Simulation } from './Simulation.tsx';
import { Versions } from './Versions.tsx';

const Delete = graphql(`
  mutation DeletePolicy($name: String!) {
    deletePolicy(name: $name) {
      name
    }
  }
`);

function PolicyView({ policy, policies }: { policy?: Policy; policies: Policy[] }): ReactNode {
  const [, navigate] = useLocation();
  const [edit, setEdit] = useEdit(policy?.name);
  const isEdited = edit.definition !== undefined;
  // The edit is kept only for as long as the tab.
  useWindowEvent('beforeunload', (event) => isEdited && event.preventDefault());

  const saved = policy?.source === 'SAVED' ? policy : undefined;
  // A version that only inherited a change is no one's work, so saving over it undoes nothing.
  const overtaken = saved && isEdited && edit.over?.written !== saved.written ? edit.over : undefined;
  const over = overtaken ?? saved;
  const start = indentJson(over?.written ?? JSON.stringify({ extends: policy?.name ?? 'standard' }))!;
  const draft = { name: saved?.name ?? null, definition: edit.definition ?? start };

  function change(definition: string, unused?: Values): void {
    setEdit({ definition: definition === start ? undefined : definition, over, unused });
  }
  async function show(name: string): Promise<void> {
    await queryClient.invalidateQueries();
    setEdit({});
    if (name !== policy?.name) navigate(policyHref(name));
  }
  const save = (base?: Policy): void =>
    openDialog(
      base ? `Save ${base.name}` : 'Save as a new policy',
      <SavePolicy over={base} definition={draft.definition} onSaved={show} />,
    );
  async function remove(): Promise<string> {
    await request(Delete, { name: saved!.name });
    setEdit({});
    navigate('/policies');
    return 'Policy deleted';
  }

  return (
    <Page
      title={policy?.name ?? 'New policy'}
      parent={{ title: 'Policies', href: '/policies' }}
      badge={policy && <Badge color="gray">{saved ? `Version ${saved.version}` : SOURCES[policy.source]}</Badge>}
      about={
        policy &&
        !saved &&
        'This one is read-only. Override what you need, and save that as a new policy that extends it.'
      }
      actions={
        <>
          {isEdited && <Button onClick={() => setEdit({})}>Discard edits</Button>}
          {policy && (
            <Button onClick={() => openDialog('Assign a policy', <AssignPolicy name={policy.name} />)}>Assign</Button>
          )}
          <Button variant="filled" disabled={saved && !isEdited} onClick={() => save(over)}>
            {saved ? 'Review and save' : 'Save as new'}
          </Button>
          {saved && (
            <MoreMenu>
              <Menu.Item onClick={() => save()}>Save as new</Menu.Item>
              <Menu.Item
                color="red"
                onClick={() => confirm('Delete policy', 'Its versions stay, since past decisions name them.', remove)}
              >
                Delete
              </Menu.Item>
            </MoreMenu>
          )}
        </>
      }
    >
      {policy?.problems.map((problem) => (
        <Alert key={problem} color="red">
          {problem}
        </Alert>
      ))}
      {saved && overtaken && (
        <Alert color="orange" title={`Version ${saved.version} was saved after you began to edit`}>
          <Stack gap="xs">
            <Text>It made these changes, which saving your edits would undo.</Text>
            <Diff before={overtaken.written} after={saved.written} />
            <Button w="fit-content" onClick={() => setEdit({ ...edit, over: saved })}>
              Keep my edits
            </Button>
          </Stack>
        </Alert>
      )}
      <PageTabs
        of={{
          Rules: (
            <Editor
              draft={draft}
              policies={policies}
              unused={edit.unused}
              onChange={change}
              onSave={isEdited ? () => save(over) : undefined}
            />
          ),
          Simulate: <Simulation draft={draft} />,
          Backtest: <Backtest draft={draft} />,
          Versions: policy && <Versions policy={policy} />,
        }}
      />
    </Page>
  );
}

export default function PolicyPage(): ReactNode {
  const { name } = useParams<{ name?: string }>();
  return (
    <Loaded query={useRead(ListPolicies, {})}>
      {({ policies }) => {
        const policy = policies.find((each) => each.name === name);
        return name && !policy ? <Missing thing="policy" /> : <PolicyView policy={policy} policies={policies} />;
      }}
    </Loaded>
  );
}
