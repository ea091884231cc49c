import { Environment } from '@marcbachmann/cel-js';
import { allowMixedBranches } from './branches.ts';
import { intOf } from './functions.ts';
import { jsonOf } from './json.ts';
import { boundFilter, boundTransform, meter } from './steps.ts';
import { TEXT_SIGNATURES } from './text-functions.ts';
import { formatTime, timeOfSeconds } from './times.ts';

const TIMESTAMP = 'google.protobuf.Timestamp';

const ARITHMETIC = {
  '+': (a: number, b: number) => a + b,
  '-': (a: number, b: number) => a - b,
  '*': (a: number, b: number) => a * b,
  '/': (a: number, b: number) => a / b,
  '%': (a: number, b: number) => a % b,
};

const environment = new Environment({ homogeneousAggregateLiterals: false, limits: { maxDepth: 64 } })
  .registerVariable('payload', 'dyn')
  .registerOperator('double % double', ARITHMETIC['%'])
  .registerFunction('int(uint): int', (value: { value: bigint }) => intOf(value.value))
  .registerFunction(`int(${TIMESTAMP}): int`, (time: Date) => BigInt(Math.floor(time.getTime() / 1000)))
  .registerFunction(`string(${TIMESTAMP}): string`, formatTime)
  .registerFunction(`timestamp(${TIMESTAMP}): ${TIMESTAMP}`, (time: Date) => time)
  .registerFunction(`timestamp(double): ${TIMESTAMP}`, timeOfSeconds);

// JSON has one kind of number, so `payload.total * 2` must not need `2.0`.
for (const [operator, apply] of Object.entries(ARITHMETIC)) {
  for (const signature of [`double ${operator} int: double`, `int ${operator} double: double`]) {
    environment.registerOperator(signature, (a: number | bigint, b: number | bigint) => apply(Number(a), Number(b)));
  }
}

const filters = environment.clone().registerVariable({ name: 'event', schema: { type: 'string' } });

const transforms = environment
  .clone()
  .registerVariable({ name: 'event', schema: { id: 'string', type: 'string', timestamp: 'string' } });
// Declared for the type checker alone: their steps run in place of these handlers.
for (const signature of TEXT_SIGNATURES) transforms.registerFunction(signature, () => null);

export interface Variables {
  event: Map<string, string>;
  payload: unknown;
}

/** Throws if it cannot come to true or false within `steps`. */
type Filter = (variables: Variables, steps: number) => boolean;

/** Gives JSON text. Throws if it cannot within `steps` and `maxChars`. */
type Transform = (variables: Variables, steps: number, maxChars: number) => string;

function checkSteps(steps: number): void {
  if (meter.isSpent) throw new Error(`It needs more than the ${steps} steps that this payload allows`);
}

/** Throws if the expression is not a CEL condition whose cost can be bounded. */
export function compileFilter(expression: string): Filter {
  const evaluate = filters.parse(expression);
  const { error, type } = evaluate.check();
  if (error) throw error;
  if (type !== 'bool' && type !== 'dyn') throw new Error(`It gives a value of type ${type}, not true or false`);
  boundFilter(evaluate.ast);
  return (variables, steps) => {
    meter.start(steps);
    const result: unknown = evaluate(variables);
    checkSteps(steps);
    if (typeof result !== 'boolean') throw new Error('It gives neither true nor false');
    return result;
  };
}

/** Throws if the expression is not CEL whose cost can be bounded. */
export function compileTransform(expression: string): Transform {
  const evaluate = transforms.parse(expression);
  allowMixedBranches(evaluate.ast);
  const { error } = evaluate.check();
  if (error) throw error;
  boundTransform(evaluate.ast);
  return (variables, steps, maxChars) => {
    meter.start(steps);
    const value: unknown = evaluate(variables);
    const json = jsonOf(value, meter, maxChars);
    checkSteps(steps);
    if (value === null) throw new Error('It gives null, so there is no body. A field that it reads may be missing');
    if (json.length > maxChars)
      throw new Error(`It gives more than the ${maxChars} characters that this payload allows`);
    return json;
  };
}
