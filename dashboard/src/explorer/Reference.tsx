import { Anchor, Button, Group, Paper, ScrollArea, SegmentedControl, Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import {
  getNamedType,
  isEnumType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  type GraphQLType,
} from 'graphql';
import { useState, type ReactNode } from 'react';
import { exampleOf } from './example.ts';

interface Member {
  name: string;
  description?: string | null;
  type?: GraphQLType;
  args?: readonly GraphQLArgument[];
}

function membersOf(type: GraphQLNamedType): readonly Member[] {
  if (isEnumType(type)) return type.getValues();
  return 'getFields' in type ? Object.values(type.getFields()) : [];
}

function Entry({
  member: { name, type, description, args },
  onOpen,
}: {
  member: Member;
  onOpen: (type: GraphQLNamedType) => void;
}): ReactNode {
  return (
    <div>
      <Text size="xs" ff="monospace">
        <b>{name}</b>{' '}
        {type && (
          <Anchor component="button" inherit onClick={() => onOpen(getNamedType(type))}>
            {String(type)}
          </Anchor>
        )}
      </Text>
      <Text size="xs" c="dimmed">
        {description}
      </Text>
      {args && args.length > 0 && (
        <details>
          <Text component="summary" size="xs" ff="monospace" c="dimmed">
            {args.map((arg) => arg.name).join(', ')}
          </Text>
          <Stack gap={4} pl="sm" mt={4}>
            {' '}
            {args.map((arg) => (
              <Entry key={arg.name} member={arg} onOpen={onOpen} />
            ))}{' '}
          </Stack>
        </details>
      )}
    </div>
  );
}

interface Props {
  schema: GraphQLSchema;
  onUse: (example: ReturnType<typeof exampleOf>) => void;
}

export function Reference({ schema, onUse }: Props): ReactNode {
  const [root, setRoot] = useState('Query');
  const [trail, setTrail] = useState<GraphQLNamedType[]>([]);
  const [search, setSearch] = useInputState('');
  const opened = trail.at(-1);
  const members = opened
    ? membersOf(opened)
    : membersOf(schema.getType(root)!).filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <Paper component="aside" aria-label="Reference">
      <Stack gap="xs" p="sm">
        {opened ? (
          <>
            <Group gap="xs">
              <Button onClick={() => setTrail(trail.slice(0, -1))}>Back</Button>
              <Text fw={600}>{opened.name}</Text>
            </Group>
            <Text size="xs">{opened.description}</Text>
          </>
        ) : (
          <>
            <SegmentedControl size="xs" data={['Query', 'Mutation', 'Subscription']} value={root} onChange={setRoot} />
            <TextInput
              size="xs"
              aria-label="Find an operation"
              placeholder="Find an operation"
              value={search}
              onChange={setSearch}
            />
          </>
        )}
      </Stack>
      <ScrollArea.Autosize key={opened?.name ?? root} mah={620}>
        {members.map((member) => (
          <Group
            key={member.name}
            className="setting"
            p="sm"
            gap="xs"
            wrap="nowrap"
            align="flex-start"
            justify="space-between"
          >
            <Entry member={member} onOpen={(type) => setTrail([...trail, type])} />
            {!opened && (
              <Button
                size="compact-xs"
                flex="none"
                aria-label={`Use ${member.name}`}
                onClick={() => onUse(exampleOf(root.toLowerCase(), member as GraphQLField<unknown, unknown>))}
              >
                Use
              </Button>
            )}
          </Group>
        ))}
      </ScrollArea.Autosize>
    </Paper>
  );
}
