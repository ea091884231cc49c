import { Box, Button, Group, Paper, Table } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { List } from '../api/paging.ts';
import { Loaded } from './Loaded.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Columns without one share the rest. */
  width?: number;
  /** Left out on screens narrower than this. */
  from?: 'sm' | 'md' | 'lg';
  wraps?: boolean;
}

interface Props<Row> {
  columns: (Column<Row> | false)[];
  /** The first column becomes this link, and a click anywhere in the row follows it. */
  hrefOf?: (row: Row) => string;
  empty?: ReactNode;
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
  const columns = props.columns.filter((column) => column !== false);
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
            {columns.map(({ title, width, from }) => (
              <Table.Th key={title} w={width} visibleFrom={from}>
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={keyOf(row, index)} mod={{ link: Boolean(hrefOf) }} onClick={(event) => follow(event, row)}>
              {columns.map(({ title, cell, from, wraps }, place) => (
                <Table.Td key={title} visibleFrom={from} mod={{ wraps }}>
                  {hrefOf && place === 0 ? (
                    <Link href={hrefOf(row)} className="row-link">
                      {cell(row)}
                    </Link>
                  ) : (
                    cell(row)
                  )}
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
