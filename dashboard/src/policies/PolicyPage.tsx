import { Alert, Badge, Button, Menu } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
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
import { Editor } from './Editor.tsx';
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

interface Edit {
  definition: string;
  /** The version that the edit began from, so that saving cannot undo someone else's change. */
  over?: Policy;
}

/** Unsaved edits, by the policy's name. They outlive a visit to another page. */
const edits = new Map<string | undefined, Edit | undefined>();

function PolicyView({ policy, policies }: { policy?: Policy; policies: Policy[] }): ReactNode {
  const [, navigate] = useLocation();
  const [edit, showEdit] = useState(edits.get(policy?.name));
  const setEdit = (next?: Edit): void => showEdit(edits.set(policy?.name, next).get(policy?.name));
  useWindowEvent('beforeunload', (event) => edit && event.preventDefault());

  const saved = policy?.source === 'SAVED' ? policy : undefined;
  const over = edit?.over ?? saved;
  const start = saved?.written ?? JSON.stringify({ extends: policy?.name ?? 'standard' });
  const draft = { name: saved?.name ?? null, definition: edit?.definition ?? indentJson(start)! };

  async function show(name: string): Promise<void> {
    await queryClient.invalidateQueries();
    setEdit(undefined);
    if (name !== policy?.name) navigate(policyHref(name));
  }
  const save = (base?: Policy): void =>
    openDialog(
      base ? `Save ${base.name}` : 'Save as a new policy',
      <SavePolicy over={base} definition={draft.definition} onSaved={show} />,
    );
  async function remove(): Promise<string> {
    await request(Delete, { name: saved!.name });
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
          {edit && <Button onClick={() => setEdit(undefined)}>Discard edits</Button>}
          {policy && (
            <Button onClick={() => openDialog('Assign a policy', <AssignPolicy name={policy.name} />)}>Assign</Button>
          )}
          <Button variant="filled" disabled={saved && !edit} onClick={() => save(over)}>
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
      <PageTabs
        of={{
          Rules: (
            <Editor
              draft={draft}
              policies={policies}
              onChange={(definition) => setEdit({ definition, over })}
              onSave={edit && (() => save(over))}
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
