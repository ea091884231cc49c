import { expect, test } from '@jest/globals';
import { maskEchoes } from '../../src/transport/echo.ts';
import { AddressRules, endpointOf } from '../../src/transport/index.ts';
import { outcomeOf } from '../../src/transport/response.ts';

const endpoint = endpointOf({
  url: 'https://user:****@example.com/hooks/T0aB1cD2eF3?sig=a%2Bb%3Dc%26d',
  password: 'pass:word/"1',
  headers: {
    'x-key': 'Bearer long-token-123',
    'X-Odd': `a&b <c> 'd'=/é`,
    'x-version': '2',
    'content-type': 'application/json',
  },
  rules: new AddressRules([]),
});

test.each([
  ['a header', 'got Bearer long-token-123, twice: long-token-123', 'got Bearer ****, twice: ****'],
  ['Basic credentials', `${endpoint.headers.authorization}.`, 'Basic ****.'],
  ['a password', 'user:pass:word/"1 is wrong', 'user:**** is wrong'],
  ['a password in JSON', String.raw`["pass:word/\"1","pass:word\/\"1"]`, '["****","****"]'],
  ['a password in a URL', '?p=pass%3Aword%2F%221&', '?p=****&'],
  ['a password in HTML', '<p>pass:word/&quot;1</p><p>pass&colon;word&#x2F;&#034;1</p>', '<p>****</p><p>****</p>'],
  ['a header in HTML', '&lt;a&amp;b &lt;c&gt; &#39;d&#39;=/&eacute;&gt;', '&lt;****&gt;'],
  ['a header in a form', 'k=a%26b+%3cc%3e+%27d%27%3d/%c3%a9&x', 'k=****&x'],
  ['a header in HTML in JSON', String.raw`"a\u0026amp;b \u0026lt;c> 'd'=\/\u00e9"`, '"****"'],
  ['the tokens of the URL', 'Cannot POST /hooks/T0aB1cD2eF3?sig=a%2Bb%3Dc%26d', 'Cannot POST /hooks/****?sig=****'],
  ['a decoded query value in HTML', 'sig is a+b=c&amp;d.', 'sig is ****.'],
  ['a password that is cut off within an escape', 'got pass%3Aword%2', 'got ****'],
  ['a token that is cut off', 'long-toad, long-token-1', 'long-toad, ****'],
  ['nothing secret', 'version 2 of application/json', 'version 2 of application/json'],
])('a response that repeats %s', (_, text, masked) => {
  const outcome = maskEchoes(outcomeOf(302, { location: text }, text, 1), endpoint);
  expect(outcome).toEqual(outcomeOf(302, { location: masked }, masked, 1));
});
