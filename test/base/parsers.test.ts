import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { GraphQLBoolean, GraphQLInputObjectType, GraphQLInt, GraphQLList } from 'graphql';
import { idBoundary, Ids, msOfId } from '../../src/base/ids.ts';
import { decodeMasterKey } from '../../src/base/master-key.ts';
import { timeOrAge } from '../../src/cli/shared/command.ts';
import { list, postgresUrl } from '../../src/config/values.ts';
import { parseDeliveryChanges } from '../../src/features/deliveries/sql/changes.ts';
import { parseValue } from '../../src/filters/cel/values.ts';
import { parseDefinition } from '../../src/policies/parse.ts';
import { parseRetryAfter } from '../../src/policies/retry-after.ts';
import { parseHints } from '../../src/queue/sql/hints.ts';
import { DateTime } from '../../src/schema/scalars.ts';
import { filterFrom } from '../../src/server/query-filter.ts';
import { dates, holds, padding, textOf, unlessRefused } from '../support/properties.ts';

test('Retry-After gives the same wait in seconds and in each form of date', () => {
  holds(
    fc.property(dates, fc.integer({ min: 1, max: 1e6 }), padding, (date, seconds, _) => {
      const [day, dd, month, year, time] = date.toUTCString().replace(',', '').split(' ');
      const weekday = date.toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
      const nowMs = date.setUTCMilliseconds(0) - seconds * 1000;
      for (const text of [
        seconds,
        date.toUTCString(),
        `${weekday}, ${dd}-${month}-${year.slice(2)} ${time} GMT`,
        `${day} ${month} ${dd.replace(/^0/, ' ')} ${time} ${year}`,
      ]) {
        expect(parseRetryAfter(_ + text + _, nowMs)).toBe(seconds * 1000);
      }
    }),
  );
});

test('a definition is read as JSON reads it, or refused with its line', () => {
  const texts = fc.oneof(fc.json({ maxDepth: 4 }), textOf(...'{}[]:,"1-e. \n', '"a"', 'null', '//'));
  holds(
    fc.property(texts, (text) => {
      const value = unlessRefused('definition', () => parseDefinition('definition', `\uFEFF${text}`));
      if (value === undefined) expect(() => JSON.parse(text)).toThrow(SyntaxError);
      else expect(JSON.stringify(value)).toBe(JSON.stringify(JSON.parse(text)));
    }),
  );
});

test('a filter sees long integers exactly, and digits in text as text', () => {
  const integers = fc.bigInt({ min: 10n ** 15n, max: 10n ** 30n });
  holds(
    fc.property(integers, fc.constantFrom(1n, -1n), textOf('"', '\\', ' ', '1234567890123456'), (size, sign, text) => {
      const json = `[${JSON.stringify(text)},${size * sign},${size}.5]`;
      expect(parseValue(json)).toEqual([text, size * sign, Number(`${size}.5`)]);
    }),
  );
});

test('query parameters give the filter that GraphQL variables would', () => {
  const fields = {
    since: { type: DateTime },
    codes: { type: new GraphQLList(GraphQLInt) },
    isOn: { type: GraphQLBoolean },
  };
  const type = new GraphQLInputObjectType({ name: 'Filter', fields });
  const zones = fc.constantFrom('Z', 'z', '+00:00', ' 00:00');
  holds(
    fc.property(dates, zones, fc.array(fc.nat(), { minLength: 1 }), fc.boolean(), (since, zone, codes, isOn) => {
      const query = { since: since.toISOString().replace('Z', zone), isOn: String(isOn) };
      for (const given of [codes.join(', '), codes.map(String)]) {
        expect(filterFrom({ ...query, codes: given }, type)).toEqual({ since, codes, isOn });
      }
    }),
  );
});

test('an option takes a time as it is, and a date as its start in UTC', () => {
  holds(
    fc.property(dates, padding, (date, _) => {
      const time = date.toISOString();
      expect(timeOrAge(_ + time + _)).toBe(time);
      expect(Date.parse(timeOrAge(_ + time.slice(0, 10) + _))).toBe(date.setUTCHours(0, 0, 0, 0));
    }),
  );
});

test('a list of URLs is split between them, and not at a comma inside one', () => {
  const urls = fc.array(textOf('a', ',', '1').map((password) => `postgres://me:${password}@db.test/app`));
  holds(
    fc.property(urls, fc.constantFrom(',', ', ', ' ', ',\n'), (items, separator) => {
      expect(list(postgresUrl).parse(items.join(separator))).toEqual(items);
    }),
  );
});

test('a master key is 32 bytes, in either base64', () => {
  const keys = fc.uint8Array({ minLength: 30, maxLength: 34 }).map((bytes) => Buffer.from(bytes));
  holds(
    fc.property(keys, fc.constantFrom('base64', 'base64url'), padding, (key, encoding, _) => {
      expect(decodeMasterKey(_ + key.toString(encoding) + _)).toEqual(key.length === 32 ? key : null);
    }),
  );
});

test('an id gives its time back, and sorts between the boundaries of that time', () => {
  holds(
    fc.property(dates.map(Number), (ms) => {
      const id = new Ids({ now: () => ms }).next('evt');
      expect(msOfId(id)).toBe(ms);
      expect(idBoundary('evt', ms) < id && id < idBoundary('evt', ms + 1)).toBe(true);
    }),
  );
});

test('notifications keep times to the millisecond, and tell 0 from nothing', () => {
  const change = fc.record({
    id: fc.constant('dlv_1'),
    webhookId: fc.constant('whk_1'),
    cycle: fc.nat(),
    attemptCount: fc.nat(),
    responseStatus: fc.constantFrom(null, 0, 500),
    nextAttemptAt: fc.option(dates),
    deliveredAt: fc.option(dates),
    failedAt: fc.option(dates),
  });
  const hint = fc.record({ webhookId: fc.constant('whk_1'), seq: fc.maxSafeInteger() });
  const lineOf = (row) => Object.values(row).map((value) => (value instanceof Date ? value / 1000 : value));
  const notify = (rows) => rows.map(lineOf).join('\n');
  holds(
    fc.property(fc.array(change, { minLength: 1 }), fc.array(hint, { minLength: 1 }), (changes, hints) => {
      expect(parseDeliveryChanges(notify(changes))).toEqual(changes);
      expect(parseHints(notify(hints))).toEqual(hints);
    }),
  );
});
