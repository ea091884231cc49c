import {
  Kind,
  parse,
  TokenKind,
  type DocumentNode,
  type FieldNode,
  type SelectionNode,
  type SelectionSetNode,
} from 'graphql';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../base/errors.ts';
import { HardLimit } from '../base/hard-limit.ts';
import { MAX_NAME_CHARS, type Limits } from '../base/limits.ts';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../base/pages.ts';

/** Enough for a full `publishBatch` written inline. */
const MAX_TOKENS = 50_000;
const MAX_SELECTIONS = 2000;
/** Of one list in the variables, unless `batchEvents` is higher. */
const MAX_LIST_ITEMS = 10_000;
/** A parsed document takes up to a hundred times the memory of its text. */
const CACHED_CHARS = 400_000;
/** Each error that has a location costs a pass over the document's lines. */
const MAX_LINES = 10_000;
/** Validation compares every two fields that have one name and place in the answer, and every two fragments there. */
const MAX_COMPARISONS = 20_000;
/** Comparing this much of two fields' arguments costs about as much as comparing the fields. */
const ARGUMENT_CHARS_PER_COMPARISON = 10;

/** Each error about a variable costs a printed copy of it, which may be megabytes long. */
export const EXECUTION_OPTIONS = { maxCoercionErrors: 2 };

export function documentCache(): LRUCache<string, DocumentNode> {
  return new LRUCache({
    maxSize: CACHED_CHARS,
    maxEntrySize: CACHED_CHARS / 10,
    sizeCalculation: (document) => document.loc!.source.body.length + 1,
  });
}

function refuse(problem: string): never {
  throw new HardLimit(`The operation ${problem}`);
}

/** This also bounds an alias, which the answer repeats for every row. */
function checkNames(document: DocumentNode): void {
  for (let token = document.loc!.startToken.next; token; token = token.next) {
    if (token.kind === TokenKind.NAME && token.value.length > MAX_NAME_CHARS)
      refuse(`has a name of more than ${MAX_NAME_CHARS} characters. Shorten it.`);
  }
}

/** A size given by a variable counts as the largest, so that one verdict holds for every use of a document. */
function pageSizeOf(field: FieldNode): number {
  const first = field.arguments?.find(({ name }) => name.value === 'first')?.value;
  if (!first) return DEFAULT_PAGE_SIZE;
  return first.kind === Kind.INT ? Math.max(1, Math.min(Number(first.value), MAX_PAGE_SIZE)) : MAX_PAGE_SIZE;
}

/** Where a selection stands. */
interface Place {
  /** The names that lead to it in the answer. */
  path: string;
  depth: number;
  pageSize: number;
  /** The fragments around it. Validation compares it anew within each. */
  fragments: number;
  isIntrospection: boolean;
}

const ROOT: Place = { path: '', depth: 1, pageSize: 1, fragments: 0, isIntrospection: false };

/** Walks a document with its fragments spread out, and stops at the first limit that it passes. */
class Measure {
  private readonly fragments = new Map<string, SelectionSetNode>();
  private readonly spread = new Set<string>();
  private selections = 0;
  private aliases = 0;
  private comparisons = 0;
  private readonly repeats = new Map<string, { count: number; weight: number }>();

  constructor(private readonly limits: Limits) {}

  /** Returns the cost of its costliest operation. */
  check({ definitions }: DocumentNode): number {
    let most = 0;
    const { queryCost } = this.limits;
    const fragments = definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION);
    for (const { name, selectionSet } of fragments) this.fragments.set(name.value, selectionSet);
    for (const operation of definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION)) {
      this.aliases = 0;
      this.repeats.clear();
      const cost = this.costOf(operation.selectionSet, { ...ROOT, pageSize: DEFAULT_PAGE_SIZE });
      most = Math.max(most, cost);
      if (cost > queryCost)
        refuse(`could return ${cost} fields, and the limit is ${queryCost}. Lower "first" on its lists.`);
    }
    // Validation refuses a fragment that is unused or declared twice, but only after it has compared its fields.
    for (const { name, selectionSet } of fragments) {
      if (!this.spread.has(name.value) || this.fragments.get(name.value) !== selectionSet)
        this.costOf(selectionSet, { ...ROOT, path: name.value });
    }
    if (this.comparisons > MAX_COMPARISONS) refuse('repeats the same fields or fragments too often. Select each once.');
    return most;
  }

  private costOf(set: SelectionSetNode | undefined, place: Place): number {
    return set?.selections.reduce((cost, node) => cost + this.costOfOne(node, place), 0) ?? 0;
  }

  private costOfOne(node: SelectionNode, place: Place): number {
    if (++this.selections > MAX_SELECTIONS)
      refuse(`selects more than ${MAX_SELECTIONS} fields and fragments. Split it.`);
    if (node.kind === Kind.FIELD) return this.costOfField(node, place);
    const inside = { ...place, fragments: place.fragments + 1 };
    this.countRepeat(`${place.path}...`, 1);
    if (node.kind === Kind.INLINE_FRAGMENT) return this.costOf(node.selectionSet, inside);
    this.spread.add(node.name.value);
    return this.costOf(this.fragments.get(node.name.value), inside);
  }

  private costOfField(node: FieldNode, { depth, pageSize, fragments, ...place }: Place): number {
    const { queryDepth, queryAliases } = this.limits;
    const { alias, name, arguments: args = [] } = node;
    const isIntrospection = place.isIntrospection || name.value === '__schema';
    if (depth > queryDepth) refuse(`is nested deeper than the limit of ${queryDepth} levels. Split it.`);
    if (alias && ++this.aliases > queryAliases) refuse(`has more than ${queryAliases} aliases. Split it.`);
    // graphql answers these in one go, and each alias can repeat the whole schema.
    if (alias && isIntrospection) refuse('has an alias on or within __schema. Leave it out.');

    const path = `${place.path}/${(alias ?? name).value}`;
    const argumentChars = args.reduce((sum, { loc }) => sum + loc!.end - loc!.start, 0);
    this.countRepeat(path, (1 + fragments) * (1 + argumentChars / ARGUMENT_CHARS_PER_COMPARISON));
    const inside = { path, depth: depth + 1, pageSize: pageSizeOf(node), fragments: 0, isIntrospection };
    return 1 + this.costOf(node.selectionSet, inside) * (name.value === 'nodes' ? pageSize : 1);
  }

  /** A comparison of two selections costs the mean of their weights. */
  private countRepeat(path: string, weight: number): void {
    const earlier = this.repeats.get(path) ?? { count: 0, weight: 0 };
    this.repeats.set(path, { count: earlier.count + 1, weight: earlier.weight + weight });
    this.comparisons += (earlier.weight + earlier.count * weight) / 2;
  }
}

/** Refuses operations that are too large, before validation or execution can spend time on them. */
export class OperationLimits {
  private readonly passed = documentCache();
  private readonly costs = new WeakMap<DocumentNode, number>();

  constructor(private readonly limits: Limits) {}

  /** Throws a Refusal, or a GraphQLError for bad syntax. */
  parse(query: string, variables?: unknown): DocumentNode {
    let document = this.passed.get(query);
    if (!document) this.passed.set(query, (document = this.measure(query)));
    this.checkLists(variables, 'variables', 3);
    return document;
  }

  /** Of a document that `parse` gave: about the number of fields that it could return. */
  costOf(document: DocumentNode): number {
    return this.costs.get(document)!;
  }

  private measure(query: string): DocumentNode {
    try {
      if (query.split(/\r\n?|\n/, MAX_LINES + 1).length > MAX_LINES)
        refuse(`has more than ${MAX_LINES} lines. Use variables.`);
      const document = parse(query, { maxTokens: MAX_TOKENS });
      checkNames(document);
      this.costs.set(document, new Measure(this.limits).check(document));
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
