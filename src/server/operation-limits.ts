import { Kind, parse, type DocumentNode, type FieldNode, type SelectionNode, type SelectionSetNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import { messageOf, Refusal } from '../base/errors.ts';
import type { Limits } from '../base/limits.ts';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../base/pages.ts';

/** Enough for a full `publishBatch` written inline. */
const MAX_TOKENS = 50_000;
/** Validation compares fields and fragments pair by pair, so its time grows with the square of this. */
const MAX_SELECTIONS = 2000;
/** Of one list in the variables, unless `batchEvents` is higher. */
const MAX_LIST_ITEMS = 10_000;
const CACHED_CHARS = 4_000_000;

function refuse(problem: string): never {
  throw new Refusal('LIMIT_EXCEEDED', `The operation ${problem}`);
}

/** A size given by a variable counts as the largest, so that one verdict holds for every use of a document. */
function pageSizeOf(field: FieldNode): number {
  const first = field.arguments?.find(({ name }) => name.value === 'first')?.value;
  if (!first) return DEFAULT_PAGE_SIZE;
  return first.kind === Kind.INT ? Math.max(1, Math.min(Number(first.value), MAX_PAGE_SIZE)) : MAX_PAGE_SIZE;
}

/** Walks a document with its fragments spread out, and stops at the first limit that it passes. */
class Measure {
  private readonly fragments = new Map<string, SelectionSetNode>();
  private readonly spread = new Set<string>();
  private selections = 0;
  private aliases = 0;

  constructor(private readonly limits: Limits) {}

  check({ definitions }: DocumentNode): void {
    const { queryCost } = this.limits;
    const fragments = definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION);
    for (const { name, selectionSet } of fragments) this.fragments.set(name.value, selectionSet);
    for (const operation of definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION)) {
      this.aliases = 0;
      const cost = this.costOf(operation.selectionSet, 1, DEFAULT_PAGE_SIZE);
      if (cost > queryCost)
        refuse(`could return ${cost} fields, and the limit is ${queryCost}. Lower "first" on its lists.`);
    }
    // Validation refuses a fragment that is unused or declared twice, but only after it has compared its fields.
    for (const { name, selectionSet } of fragments) {
      if (!this.spread.has(name.value) || this.fragments.get(name.value) !== selectionSet)
        this.costOf(selectionSet, 1, 1);
    }
  }

  private costOf(set: SelectionSetNode | undefined, depth: number, pageSize: number): number {
    return set?.selections.reduce((cost, node) => cost + this.costOfOne(node, depth, pageSize), 0) ?? 0;
  }

  private costOfOne(node: SelectionNode, depth: number, pageSize: number): number {
    const { queryDepth, queryAliases } = this.limits;
    if (++this.selections > MAX_SELECTIONS)
      refuse(`selects more than ${MAX_SELECTIONS} fields and fragments. Split it.`);
    if (node.kind === Kind.INLINE_FRAGMENT) return this.costOf(node.selectionSet, depth, pageSize);
    if (node.kind === Kind.FRAGMENT_SPREAD) {
      this.spread.add(node.name.value);
      return this.costOf(this.fragments.get(node.name.value), depth, pageSize);
    }
    if (depth > queryDepth) refuse(`is nested deeper than the limit of ${queryDepth} levels. Split it.`);
    if (node.alias && ++this.aliases > queryAliases) refuse(`has more than ${queryAliases} aliases. Split it.`);
    return (
      1 + this.costOf(node.selectionSet, depth + 1, pageSizeOf(node)) * (node.name.value === 'nodes' ? pageSize : 1)
    );
  }
}

/** Refuses operations that are too large, before validation or execution can spend time on them. */
export class OperationLimits {
  private readonly passed = new LRUCache<string, DocumentNode>({
    maxSize: CACHED_CHARS,
    maxEntrySize: CACHED_CHARS / 100,
    sizeCalculation: (_, query) => query.length + 1,
  });

  constructor(private readonly limits: Limits) {}

  /** Throws a Refusal, or a GraphQLError for bad syntax. */
  parse(query: string, variables?: unknown): DocumentNode {
    let document = this.passed.get(query);
    if (!document) this.passed.set(query, (document = this.measure(query)));
    this.checkLists(variables, 'variables', 3);
    return document;
  }

  private measure(query: string): DocumentNode {
    try {
      const document = parse(query, { maxTokens: MAX_TOKENS });
      new Measure(this.limits).check(document);
      return document;
    } catch (error) {
      if (error instanceof RangeError)
        refuse(`is nested deeper than the limit of ${this.limits.queryDepth} levels. Split it.`);
      if (messageOf(error).includes(`${MAX_TOKENS} tokens`))
        refuse(`has more than ${MAX_TOKENS} tokens. Use variables.`);
      throw error;
    }
  }

  /** GraphQL would check every item of a list before a resolver could refuse its length. */
  private checkLists(value: unknown, name: string, levels: number): void {
    if (typeof value !== 'object' || value === null || levels === 0) return;
    const most = Math.max(MAX_LIST_ITEMS, this.limits.batchEvents);
    const size = Array.isArray(value) ? value.length : Object.keys(value).length;
    if (size > most) refuse(`has ${size} items in ${name}, and the limit is ${most}. Send fewer at once.`);
    if (Array.isArray(value)) return;
    for (const [key, inner] of Object.entries(value)) this.checkLists(inner, key, levels - 1);
  }
}
