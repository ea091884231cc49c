import { Group, Paper, Stack, Switch, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql.ts';
import { useRead } from '../../api/reading.ts';
import { inWords } from '../../text/format.ts';
import { Loaded } from '../../ui/Loaded.tsx';
import type { Policy } from '../policy.ts';
import { PolicySelect } from '../PolicySelect.tsx';
import { Field, ModulesContext } from './Field.tsx';
import { isValues, withValue, type FieldProps, type Schema, type Values } from './schema.ts';

const ReadSchemas = graphql(`
  query PolicySchemas {
    policySchema
    policyModules {
      slot
      name
      description
      optionsSchema
    }
  }
`);

const BASE_POLICY = 'standard';

function summaryOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(summaryOf).join(', ') || 'none';
  if (!isValues(value)) return String(value ?? 'none');
  const parts = Object.entries(value).map(([name, part]) =>
    name === 'use' ? part : `${inWords(name).toLowerCase()} ${summaryOf(part)}`,
  );
  return parts.join(' · ');
}

function Setting({ inherited, ...field }: FieldProps & { inherited: unknown }): ReactNode {
  const { name, schema, value, onChange } = field;
  const isOwn = value !== undefined;
  return (
    <Stack gap="xs" p="sm" px="md" className="setting" role="group" aria-label={inWords(name)}>
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <div>
          <Text fw={600}>{inWords(name)}</Text>
          <Text size="xs" c="dimmed">
            {schema.description}
          </Text>
        </div>
        <Switch
          size="xs"
          flex="none"
          mt={2}
          label="Override"
          labelPosition="left"
          checked={isOwn}
          onChange={() => onChange(isOwn ? undefined : inherited)}
        />
      </Group>
      {/* An emptied field is still an override, and must not vanish under the cursor. */}
      {isOwn ? (
        <Field {...field} onChange={(next) => onChange(next === undefined ? '' : next)} isRequired isBare />
      ) : (
        <Text size="sm">{summaryOf(inherited)}</Text>
      )}
    </Stack>
  );
}

interface Props {
  written: Values;
  policies: Policy[];
  onChange: (written: Values) => void;
}

/** Drawn from the schemas that the server gives, so that a module from the config file gets its fields too. */
export function PolicyForm({ written, policies, onChange }: Props): ReactNode {
  const parentName = String(written.extends ?? BASE_POLICY);
  const parent = policies.find(({ name }) => name === parentName);
  const inherited: Values = { ...JSON.parse(parent?.definition ?? '{}'), selectable: false };
  const set = (name: string, value: unknown): void => onChange(withValue(written, name, value));
  return (
    <Loaded query={useRead(ReadSchemas, {})}>
      {({ policySchema, policyModules }) => (
        <ModulesContext
          value={policyModules.map((module) => ({ ...module, options: JSON.parse(module.optionsSchema) }))}
        >
          <Paper>
            <PolicySelect
              p="sm"
              px="md"
              size="xs"
              label="Extends"
              description="Fills in whatever is not overridden below."
              value={parentName}
              onChange={({ target }) => set('extends', target.value)}
            />
            {Object.entries((JSON.parse(policySchema) as Schema).properties!)
              .filter(([name]) => name !== 'extends')
              .map(([name, schema]) => (
                <Setting
                  key={name}
                  name={name}
                  path={`definition.${name}`}
                  schema={schema}
                  value={written[name]}
                  inherited={inherited[name]}
                  onChange={(value) => set(name, value)}
                />
              ))}
          </Paper>
        </ModulesContext>
      )}
    </Loaded>
  );
}
