import { Box, Button, Group, Paper, Table, Text, useMatches } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { List } from '../api/paging.ts';
import { NONE } from '../text/format.ts';
import { Loaded } from './Loaded.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Columns without one share the rest. */
  width?: number;
  /** Left out on screens narrower than this. */
  from?: 'sm' | 'md' | 'lg';
  /** Where it is left out, its value goes below the first column's. */
  folds?: boolean;
  wraps?: boolean;
}

interface Props<Row> {
  columns: (Column<Row> | false)[];
  /** The first column becomes this link, and a click anywhere in the row follows it. */
  hrefOf?: (row: Row) => string;
  empty?: ReactNode;
}

const SIZES = { base: 0, sm: 1, md: 2, lg: 3 };

function Folded<Row>({ columns, row }: { columns: Column<Row>[]; row: Row }): ReactNode {
  return columns.map(({ title, cell }) => {
    const value = cell(row);
    return (
      value !== NONE && (
        <Text key={title} component="div" size="xs" c="dimmed">
          {title}: {value}
        </Text>
      )
    );
  });
}

function keyOf(row: object, index: number): string {
  return String('id' in row ? row.id : index);
}

export function DataTable<Row extends object>({
  rows,
  hrefOf,
  empty,
  ...props
}: Props<Row> & { rows: Row[] }): ReactNode {
  const [, navigate] = useLocation();
  const size = useMatches(SIZES, { getInitialValueInEffect: false });
  const all = props.columns.filter((column) => column !== false);
  const columns = all.filter(({ from }) => !from || SIZES[from] <= size);
  const folded = all.filter((column) => column.folds && !columns.includes(column));
  if (rows.length === 0) return empty;

  function follow(event: MouseEvent, row: Row): void {
    const isOtherUse = (event.target as Element).closest('a, button') || getSelection()?.toString();
    if (hrefOf && !isOtherUse) navigate(hrefOf(row));
  }

  return (
    <Paper className="table">
      <Table layout="fixed" highlightOnHover={Boolean(hrefOf)} verticalSpacing={7} horizontalSpacing="sm">
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, width }) => (
              <Table.Th key={title} w={width}>
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={keyOf(row, index)} mod={{ link: Boolean(hrefOf) }} onClick={(event) => follow(event, row)}>
              {columns.map(({ title, cell, wraps }, place) => (
                <Table.Td
                  key={title}
                  mod={{ wraps: wraps || (place === 0 && (size === SIZES.base || folded.length > 0)) }}
                >
                  {hrefOf && place === 0 ? (
                    <Link href={hrefOf(row)} className="row-link">
                      {cell(row)}
                    </Link>
                  ) : (
                    cell(row)
                  )}
                  {place === 0 && <Folded columns={folded} row={row} />}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}

export function Pager({ list: { next, previous } }: { list: List<unknown> }): ReactNode {
  if (!next && !previous) return null;
  return (
    <Group justify="flex-end" gap="xs">
      <Button data-repeats disabled={!previous} onClick={previous}>
        Previous
      </Button>
      <Button data-repeats disabled={!next} onClick={next}>
        Next
      </Button>
    </Group>
  );
}

export function PagedTable<Row extends object>({ list, ...props }: Props<Row> & { list: List<Row> }): ReactNode {
  return (
    <>
      <Loaded query={list.query}>
        {({ page }) => (
          <Box opacity={list.query.isPlaceholderData ? 0.5 : 1}>
            <DataTable rows={page.nodes} {...props} />
          </Box>
        )}
      </Loaded>
      <Pager list={list} />
    </>
  );
}
