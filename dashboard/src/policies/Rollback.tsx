import { Alert, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { DialogForm, type Consent } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Diff, isAlike } from './Diff.tsx';
import { rethrowInWords, useEdit } from './edit.ts';
import type { Policy } from './policy.ts';

const Preview = graphql(`
  query RollbackPreview($name: String!, $definition: JSONText!) {
    draftPolicy(name: $name, definition: $definition) {
      definition
    }
  }
`);

const RollBack = graphql(`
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

interface Props {
  policy: Policy;
  to: Pick<Policy, 'version' | 'written' | 'definition'>;
}

/** A rollback saves what a version wrote, and inherits the rest from today's parent. So it is previewed as a draft. */
export function Rollback({ policy, to: { version, written, definition } }: Props): ReactNode {
  const { name } = policy;
  const [edit, setEdit] = useEdit(name);
  const preview = useRead(Preview, { name, definition: written });
  async function rollBack(consent: Consent): Promise<string> {
    const variables = { name, version, expectedVersion: policy.version, ...consent };
    const { rollbackPolicy } = await request(RollBack, variables).catch(rethrowInWords);
    setEdit({});
    return `Saved as version ${rollbackPolicy.version}`;
  }
  const isPointless = isAlike(policy.written, written);
  return (
    <DialogForm action="Roll back" onSubmit={rollBack} isDangerous isDisabled={!preview.data || isPointless}>
      <Loaded query={preview}>
        {({ draftPolicy: result }) => (
          <>
            {isAlike(policy.definition, result.definition) ? (
              <Text>Rolling back changes no rule.</Text>
            ) : (
              <>
                <Text>What version {version} wrote is saved as a new version, with these changes.</Text>
                <Diff before={policy.definition} after={result.definition} />
              </>
            )}
            {!isAlike(definition, result.definition) && (
              <Alert color="orange">
                What version {version} inherits from {JSON.parse(written).extends ?? 'standard'} has changed since, and
                does not come back. For the old values, roll that policy back, or override them in this one.
              </Alert>
            )}
          </>
        )}
      </Loaded>
      {edit.definition !== undefined && !isPointless && <Alert color="orange">Your unsaved edits are discarded.</Alert>}
    </DialogForm>
  );
}
