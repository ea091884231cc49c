import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { times } from './load.ts';

const VARIETY = 64;
const STATES = ['paid', 'open', 'void', 'refunded'];

/** An invoice of exactly `bytes`. Keys repeat and ids do not, so that it compresses about as real JSON does. */
function invoice(seed: number, bytes: number): string {
  const lines: string[] = [];
  const wrap = (note: string): string => `{"invoice":${seed},"lines":[${lines.join()}],"note":"${note}"}`;
  for (let size = wrap('').length; ;) {
    const hash = createHash('sha256').update(`${seed} ${lines.length}`).digest();
    const line = JSON.stringify({
      id: `li_${hash.toString('hex', 0, 12)}`,
      amount: hash.readUInt16BE(12),
      currency: 'eur',
      state: STATES[hash[14]! % STATES.length],
      taxable: hash[15]! > 127,
    });
    size += line.length + 1;
    if (size > bytes) return wrap('n'.repeat(bytes - wrap('').length));
    lines.push(line);
  }
}

export function invoices(bytes = 1024): string[] {
  return times(VARIETY, (seed) => invoice(seed, bytes));
}

export function githubPayloads(): string[] {
  const kinds = createRequire(import.meta.url)('@octokit/webhooks-examples') as { examples: object[] }[];
  return kinds.flatMap(({ examples }) => examples.map((example) => JSON.stringify(example)));
}
