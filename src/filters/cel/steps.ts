import type { ASTNode } from '@marcbachmann/cel-js';
import { exactArithmetic } from './exact-arithmetic.ts';
import { OVERRIDES, type Override } from './functions.ts';
import { Meter } from './meter.ts';
import { compilePattern } from './patterns.ts';
import { textFunctions } from './text-functions.ts';
import { parseTime } from './times.ts';
import { hasField, memberOf } from './values.ts';

/*
 * The library parses, checks types and applies operators, but it has no cost limit, backtracks in `matches` and throws
 * at a missing field. So each node of its tree gets a step of ours, which it then calls in place of its own.
 */

const LOOPS = ['all', 'exists', 'exists_one', 'filter', 'map'];
/** Only those whose cost the meter knows are allowed. */
const FUNCTIONS = [
  ...['has', 'size', 'type', 'int', 'double', 'string', 'bool', 'timestamp', 'contains', 'startsWith', 'endsWith'],
  ...['matches', 'lowerAscii', 'upperAscii', 'trim', 'split', 'substring', ...LOOPS],
];
const TAKE_NULL = ['==', '!=', 'type', 'list', 'json', 'preview'];
/** Of all the patterns of one expression. Compiling them takes time too. */
const MAX_PATTERN_CHARS = 300;
const STEPS_PER_ERROR = 500;

interface Evaluator {
  debugType: unknown;
  debugTypeDeep: unknown;
}

type Step = (evaluator: Evaluator, node: ASTNode, context: unknown) => unknown;

/** What the library keeps on a node beyond its published type. */
type Node = ASTNode & {
  evaluate: Step;
  meta: { evaluate: Step; alternate?: Node };
  checkedType?: { name: string };
};

/** Evaluation is synchronous, so one meter serves all. */
export const meter = new Meter();
const TEXT_FUNCTIONS = textFunctions(meter);

/* Of the expression that is being prepared. */
let patternChars = 0;
let isTransform = false;

function libraryStep(node: ASTNode): Step {
  const { alternate, evaluate } = (node as Node).meta;
  return (evaluator, _, context) => {
    // Otherwise it caches a type for every shape of nested list and map that a payload ever has.
    evaluator.debugTypeDeep = evaluator.debugType;
    return alternate ? alternate.evaluate(evaluator, alternate, context) : evaluate(evaluator, node, context);
  };
}

function install(node: ASTNode, step: Step): void {
  (node as Node).evaluate = step;
}

/**
 * For a node that the library evaluates when it chooses to. It may go on after an error, so errors are paid for.
 * `ofNull` stands in for null, and for everything once the meter is spent.
 */
function installLazy(node: ASTNode, ofNull: false | null): void {
  const step = stepOf(node);
  install(node, (evaluator, _, context) => {
    meter.spend(1);
    try {
      return meter.isSpent ? ofNull : (step(evaluator, node, context) ?? ofNull);
    } catch (error) {
      meter.spend(STEPS_PER_ERROR);
      throw error;
    }
  });
}

function installCondition(node: ASTNode): void {
  installLazy(node, false);
}

/** Works out the operands and pays for the operation before the library, or `apply`, runs it. */
function operation(
  node: ASTNode,
  name: string,
  operands: ASTNode[],
  apply: Override | undefined = OVERRIDES[name],
): Step {
  const steps = operands.map(stepOf);
  const library = libraryStep(node);
  const firstStrict = TAKE_NULL.includes(name) ? operands.length : Number(name === 'in');
  const ofNull = (node as Node).checkedType?.name === 'bool' ? false : null;
  const isLoop = LOOPS.includes(name);
  let values: unknown[] = [];
  operands.forEach((operand, i) => install(operand, () => values[i]));
  return (evaluator, _, context) => {
    values = steps.map((step, i) => step(evaluator, operands[i]!, context));
    try {
      meter.spendOn(name, values);
      if (isLoop) meter.spendOnMembers(values[0]);
      if (meter.isSpent || values.includes(null, firstStrict)) return ofNull;
      const result = apply?.(values);
      return result === undefined ? library(evaluator, node, context) : result;
    } finally {
      // A compiled filter outlives the payload.
      values = [];
    }
  };
}

function member(parent: ASTNode, read: (value: unknown) => unknown): Step {
  const step = stepOf(parent);
  return (evaluator, _, context) => (meter.spend(1), read(step(evaluator, parent, context)));
}

function matcherOf(pattern: ASTNode): (values: unknown[]) => boolean {
  if (pattern.op !== 'value' || typeof pattern.args !== 'string')
    throw new Error('matches() takes a pattern in quotes');
  patternChars += pattern.args.length;
  if (patternChars > MAX_PATTERN_CHARS) throw new Error(`Its patterns may have ${MAX_PATTERN_CHARS} characters in all`);
  const regex = compilePattern(pattern.args);
  // An anchored pattern that never has two ways to go on is run as one thread.
  const threads = regex.re2().onepass ? 1 : regex.programSize();
  return ([text]) => {
    if (typeof text !== 'string') throw new Error('matches() needs a string');
    meter.spendOnMatch(text, threads);
    // With more threads `test` would build an automaton, which could keep megabytes for each filter.
    return !meter.isSpent && (threads === 1 ? regex.test(text) : regex.matcher(text).find());
  };
}

function callStep(node: ASTNode, name: string, operands: ASTNode[]): Step {
  const available = isTransform ? [...FUNCTIONS, ...Object.keys(TEXT_FUNCTIONS)] : FUNCTIONS;
  if (!available.includes(name)) throw new Error(`${name}() is not available; use ${available.join(', ')}`);
  if (name in TEXT_FUNCTIONS) return operation(node, name, operands, TEXT_FUNCTIONS[name]);
  const [first, second, ...rest] = operands as [ASTNode, ...ASTNode[]];
  if (name === 'has' && first.op === '.') {
    return member(first.args[0], (parent) => hasField(parent, first.args[1]));
  }
  if (name === 'timestamp' && first.op === 'value' && typeof first.args === 'string') {
    // So a time that is written wrong is refused on saving.
    const time = parseTime(first.args);
    return () => time;
  }
  if (name === 'matches') return operation(node, name, [first], matcherOf(second!));
  if (!LOOPS.includes(name)) return operation(node, name, operands);
  const transform = name === 'map' && rest.pop()!;
  if (transform) installLazy(transform, null);
  rest.forEach(installCondition);
  return operation(node, name, [first]);
}

/** The library's own drops the keys `constructor`, `prototype` and `__proto__`, and sorts those that are numbers. */
function mapStep(entries: [ASTNode, ASTNode][]): Step {
  const steps = entries.map(([key, value]) => ({ key, value, keyStep: stepOf(key), valueStep: stepOf(value) }));
  return (evaluator, _, context) => {
    const map = new Map<string, unknown>();
    meter.spendOnNames(1 + steps.length);
    for (const { key, value, keyStep, valueStep } of steps) {
      const name = keyStep(evaluator, key, context);
      if (meter.isSpent) return null;
      if (typeof name !== 'string') throw new Error('The keys of a map must be strings');
      meter.spendOnText(name.length);
      if (map.has(name)) throw new Error(`A map has the key "${name}" twice`);
      map.set(name, valueStep(evaluator, value, context));
    }
    return map;
  };
}

function stepOf(node: ASTNode): Step {
  switch (node.op) {
    case 'value':
    case 'id':
      return libraryStep(node);
    case '.':
      return member(node.args[0], (parent) => memberOf(parent, node.args[1]));
    case '&&':
    case '||':
    case '!_':
      [node.args].flat().forEach(installCondition);
      return libraryStep(node);
    case '?:':
      installCondition(node.args[0]);
      for (const branch of node.args.slice(1)) installLazy(branch, null);
      return libraryStep(node);
    case 'call':
      return callStep(node, ...node.args);
    case 'rcall':
      return callStep(node, node.args[0], [node.args[1], ...node.args[2]]);
    case 'map':
      if (isTransform) return mapStep(node.args);
      throw new Error('Map literals are not available; compare the fields one by one');
    case '+':
    case '-':
    case '*':
      // Where the type is known to be double, the steps above this one could not take an integer.
      return operation(
        node,
        node.op,
        node.args,
        (node as Node).checkedType?.name === 'dyn' ? exactArithmetic(node.op) : undefined,
      );
    default:
      return operation(node, node.op, [node.args].flat() as ASTNode[]);
  }
}

/** Prepares a tree whose types have been checked. Throws if it uses anything whose cost is not bounded. */
export function boundFilter(root: ASTNode): void {
  [patternChars, isTransform] = [0, false];
  installCondition(root);
}

/** As `boundFilter`, with map literals and the functions that make text. */
export function boundTransform(root: ASTNode): void {
  [patternChars, isTransform] = [0, true];
  installLazy(root, null);
}
