import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { echoMask } from '../../src/transport/index.ts';

const textOf = (minLength, maxLength) => fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength });
const masked = (secrets, body) => echoMask(secrets)({ headers: {}, body, error: null }).body;

test('each secret is masked whole, however alike the secrets are', () => {
  fc.assert(
    fc.property(fc.array(textOf(6, 40), { minLength: 1, maxLength: 30 }), textOf(0, 8), (secrets, tail) => {
      expect(masked(secrets, `${secrets.join(' ')}.`)).toBe(`${secrets.map(() => '****').join(' ')}.`);
      const result = masked(secrets, `${secrets.join(`${tail} `)}.`);
      for (const secret of secrets) expect(result).not.toContain(secret);
    }),
  );
});

test('a secret is found where a longer one that starts with it only nearly matches', () => {
  expect(masked(['abcdef', 'abcdef-1'], 'abcdefg, abcde')).toBe('****g, abcde');
});
