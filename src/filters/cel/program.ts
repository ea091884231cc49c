import { Environment } from '@marcbachmann/cel-js';
import { intOf } from './functions.ts';
import { bound, meter } from './steps.ts';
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
  .registerVariable({ name: 'event', schema: { type: 'string' } })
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

export interface Variables {
  event: Map<'type', string>;
  payload: unknown;
}

/** Throws if it cannot come to true or false within `steps`. */
export type Program = (variables: Variables, steps: number) => boolean;

/** Throws if the expression is not a CEL condition whose cost can be bounded. */
export function compileProgram(expression: string): Program {
  const evaluate = environment.parse(expression);
  const { error, type } = evaluate.check();
  if (error) throw error;
  if (type !== 'bool' && type !== 'dyn') throw new Error(`It gives a value of type ${type}, not true or false`);
  bound(evaluate.ast);
  return (variables, steps) => {
    meter.start(steps);
    const result: unknown = evaluate(variables);
    if (meter.isSpent) throw new Error(`It needs more than the ${steps} steps that this payload allows`);
    if (typeof result !== 'boolean') throw new Error('It gives neither true nor false');
    return result;
  };
}
