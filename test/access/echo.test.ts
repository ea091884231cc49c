import { expect, test } from '@jest/globals';
import { maskEchoes } from '../../src/transport/echo.ts';
import { AddressRules, destinationOf } from '../../src/transport/index.ts';
import { outcomeOf } from '../../src/transport/response.ts';

const destination = destinationOf({
  url: 'https://user:****@example.com/',
  password: 'pass:word/"1',
  headers: { 'x-key': 'Bearer long-token-123', 'x-version': '2', 'content-type': 'application/json' },
  rules: new AddressRules([]),
});

test.each([
  ['a header', 'got Bearer long-token-123, twice: long-token-123', 'got Bearer ****, twice: ****'],
  ['Basic credentials', `${destination.headers.authorization}.`, 'Basic ****.'],
  ['a password', 'user:pass:word/"1 is wrong', 'user:**** is wrong'],
  ['a password in JSON', String.raw`["pass:word/\"1","pass:word\/\"1"]`, '["****","****"]'],
  ['a password in a URL', '?p=pass%3Aword%2F%221&', '?p=****&'],
  ['a token that is cut off', 'long-toad, long-token-1', 'long-toad, ****'],
  ['nothing secret', 'version 2 of application/json', 'version 2 of application/json'],
])('a response that repeats %s', (_, text, masked) => {
  const outcome = maskEchoes(outcomeOf(302, { location: text }, text, 1), destination);
  expect(outcome).toEqual(outcomeOf(302, { location: masked }, masked, 1));
});
