import { expect, test } from '@jest/globals';
import { createDatabase, query } from '../support/database.ts';

test('each caller gets an empty database of its own', async () => {
  const [first, second] = await Promise.all([createDatabase(), createDatabase()]);
  await query(first.url, 'create table note ()');
  expect(await query(second.url, `select to_regclass('note') as found`)).toEqual([{ found: null }]);
  await Promise.all([first.drop(), second.drop()]);
  await expect(query(first.url, 'select')).rejects.toThrow('does not exist');
});
