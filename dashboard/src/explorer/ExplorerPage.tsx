import { json } from '@codemirror/lang-json';
import { Button, Grid, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useThrottledState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { graphql as graphqlLanguage } from 'cm6-graphql';
import { buildClientSchema, getIntrospectionQuery, type GraphQLSchema } from 'graphql';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { callServer, dataOf } from '../api/request.ts';
import { useKept } from '../ui/kept.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';
import { Problem } from '../ui/Problem.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { CodeEditor } from './CodeEditor.tsx';
import { operationsIn } from './operations.ts';
import { Reference } from './Reference.tsx';
import { run, type Progress } from './run.ts';

const FIRST = { query: '{\n  me {\n    name\n    scopes\n  }\n}', variables: '{}' };
const JSON_LANGUAGE = json();
const REDRAW_MS = 200;

async function readSchema(): Promise<GraphQLSchema> {
  return buildClientSchema(await dataOf(await callServer('graphql', { query: getIntrospectionQuery() })));
}

function Explorer({ schema }: { schema: GraphQLSchema }): ReactNode {
  const [texts, setTexts] = useKept('explorer', FIRST);
  const [cursor, setCursor] = useState(0);
  const operations = useMemo(() => operationsIn(texts.query), [texts.query]);
  const operationName = (operations.findLast(({ start }) => start <= cursor) ?? operations[0])?.name;
  const [{ status, answer, error }, setProgress] = useThrottledState<Progress>({}, REDRAW_MS);
  const [running, setRunning] = useState<AbortController>();
  // `running` is set only with a later render, and a second press can come before that.
  const isRunning = useRef(false);
  const language = useMemo(() => graphqlLanguage(schema), [schema]);
  useEffect(() => () => running?.abort(), [running]);

  async function start(): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    const controller = new AbortController();
    setRunning(controller);
    await run({ ...texts, operationName }, setProgress, controller.signal);
    isRunning.current = false;
    setRunning(undefined);
  }

  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Stack gap="xs">
          <CodeEditor
            label="Operation"
            height={250}
            language={language}
            value={texts.query}
            onChange={(query) => setTexts({ ...texts, query })}
            onCursor={setCursor}
            onRun={start}
          />
          <Text size="xs" fw={500} c="dimmed">
            Variables
          </Text>
          <CodeEditor
            label="Variables"
            height={100}
            language={JSON_LANGUAGE}
            value={texts.variables}
            onChange={(variables) => setTexts({ ...texts, variables })}
            onRun={start}
          />
          <Group gap="sm">
            <Button variant="filled" onClick={() => (running ? running.abort() : start())}>
              {running ? 'Stop' : 'Run'}
            </Button>
            {operations.length > 1 && (
              <NativeSelect
                size="xs"
                aria-label="Operation to run"
                data={[...new Set(operations.map(({ name }) => name))]}
                value={operationName}
                onChange={({ target }) => setCursor(operations.find(({ name }) => name === target.value)!.start)}
              />
            )}
            <Text size="xs" c="dimmed">
              Ctrl+Enter runs. Ctrl+Space completes.
            </Text>
          </Group>
          <Text role="status" size="sm">
            {status}
          </Text>
          <Problem error={error} />
          {answer && <TextBlock label="Answer" text={answer} startsIndented />}
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Reference schema={schema} onUse={setTexts} />
      </Grid.Col>
    </Grid>
  );
}

export default function ExplorerPage(): ReactNode {
  const query = useQuery({ queryKey: ['schema'], queryFn: readSchema, staleTime: 'static' });
  return (
    <Page title="API explorer" about="Operations run with your key, on real data.">
      <Loaded query={query}>{(schema) => <Explorer schema={schema} />}</Loaded>
    </Page>
  );
}
