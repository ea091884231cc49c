import fc from 'fast-check';

export function holds(property: fc.IProperty<unknown[]>) {
  fc.assert(property, { seed: 1, numRuns: 300 });
}

/** Text put together from pieces that mean something to a parser. */
export function textOf(...pieces: string[]) {
  return fc.string({ unit: fc.constantFrom(...pieces), maxLength: 10 });
}

/** What `parse` gives, or undefined if it refuses in the name of `field`. Any other error fails the test. */
export function unlessRefused<Value>(field: string, parse: () => Value): Value | undefined {
  try {
    return parse();
  } catch (error) {
    if (error.code !== 'BAD_USER_INPUT' || !error.message.startsWith(`${field}: `)) throw error;
  }
}

export const padding = fc.constantFrom('', ' ', '\t', '\r\n');
export const dates = fc.date({ min: new Date('2000-01-01'), max: new Date('2049-12-31'), noInvalidDate: true });
