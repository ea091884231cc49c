import { Kind, parse, type DocumentNode, type FieldNode, type SelectionSetNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../base/errors.ts';
import type { Limits } from '../base/limits.ts';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../base/pages.ts';

/** Enough for a full `publishBatch` written inline. */
const MAX_TOKENS = 50_000;
/** Validation compares fields pair by pair, so its time grows with the square of this. */
const MAX_FIELDS = 1000;
const CACHED_CHARS = 4_000_000;

interface Size {
  depth: number;
  aliases: number;
  fields: number;
  /** Fields that could be returned. */
  cost: number;
}

const NOTHING: Size = { depth: 0, aliases: 0, fields: 0, cost: 0 };

/** A size given by a variable counts as the largest, so that one verdict holds for every use of a document. */
function pageSizeOf(field: FieldNode): number {
  const first = field.arguments?.find(({ name }) => name.value === 'first')?.value;
  if (!first) return DEFAULT_PAGE_SIZE;
  return first.kind === Kind.INT ? Math.max(1, Math.min(Number(first.value), MAX_PAGE_SIZE)) : MAX_PAGE_SIZE;
}

/** The sizes of a document's operations and fragments. A fragment is measured once for each page size, however often it is spread. */
function sizesIn({ definitions }: DocumentNode): Size[] {
  const fragments = new Map<string, SelectionSetNode>();
  for (const node of definitions)
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node.selectionSet);
  const measured = new Map<string, Size>();

  function ofFragment(name: string, pageSize: number): Size {
    const key = `${name} ${pageSize}`;
    // A fragment that spreads itself counts as nothing here, and validation refuses it.
    if (!measured.has(key)) measured.set(key, NOTHING).set(key, ofSelections(fragments.get(name), pageSize));
    return measured.get(key)!;
  }

  function ofField(field: FieldNode, pageSize: number): Size {
    const { depth, aliases, fields, cost } = ofSelections(field.selectionSet, pageSizeOf(field));
    return {
      depth: depth + 1,
      aliases: aliases + (field.alias ? 1 : 0),
      fields: fields + 1,
      cost: 1 + cost * (field.name.value === 'nodes' ? pageSize : 1),
    };
  }

  function ofSelections(set: SelectionSetNode | undefined, pageSize: number): Size {
    const total = { ...NOTHING };
    for (const node of set?.selections ?? []) {
      const size =
        node.kind === Kind.FIELD
          ? ofField(node, pageSize)
          : node.kind === Kind.INLINE_FRAGMENT
            ? ofSelections(node.selectionSet, pageSize)
            : ofFragment(node.name.value, pageSize);
      total.depth = Math.max(total.depth, size.depth);
      total.aliases += size.aliases;
      total.fields += size.fields;
      total.cost += size.cost;
    }
    return total;
  }

  return definitions.flatMap((node) =>
    'selectionSet' in node ? ofSelections(node.selectionSet, DEFAULT_PAGE_SIZE) : [],
  );
}

/** Parses documents, and refuses those that are too large before validation or execution can spend time on them. */
export class OperationLimits {
  private readonly passed = new LRUCache<string, DocumentNode>({
    maxSize: CACHED_CHARS,
    maxEntrySize: CACHED_CHARS / 100,
    sizeCalculation: (_, query) => query.length,
  });

  constructor(private readonly limits: Limits) {}

  /** Throws a Refusal, or a GraphQLError for bad syntax. */
  parse(query: string): DocumentNode {
    let document = this.passed.get(query);
    if (!document) this.passed.set(query, (document = this.check(query)));
    return document;
  }

  private check(query: string): DocumentNode {
    const { queryDepth, queryAliases, queryCost } = this.limits;
    const tooDeep = `is nested deeper than the limit of ${queryDepth} levels. Split it.`;
    try {
      const document = parse(query, { maxTokens: MAX_TOKENS });
      for (const { depth, aliases, fields, cost } of sizesIn(document)) {
        if (depth > queryDepth) refuse(tooDeep);
        if (aliases > queryAliases) refuse(`has ${aliases} aliases, and the limit is ${queryAliases}. Split it.`);
        if (fields > MAX_FIELDS) refuse(`selects ${fields} fields, and the limit is ${MAX_FIELDS}. Split it.`);
        if (cost > queryCost)
          refuse(`could return ${cost} fields, and the limit is ${queryCost}. Lower "first" on its lists.`);
      }
      return document;
    } catch (error) {
      if (error instanceof RangeError) refuse(tooDeep);
      throw error;
    }
  }
}

function refuse(problem: string): never {
  throw new Refusal('LIMIT_EXCEEDED', `The operation ${problem}`);
}
