import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { masterKeyIn, Vault } from '../../src/secrets/index.ts';

const scratch = await mkdtemp(join(tmpdir(), 'hookwright-secrets-'));
const vault = new Vault(Buffer.alloc(32, 1));
const otherVault = new Vault(Buffer.alloc(32, 2));

afterAll(() => rm(scratch, { recursive: true }));

test.each([['whsec_abc'], [''], [null], [{ token: '\u0000\ud800🙂' }]])('%j comes back as it was sealed', (value) => {
  expect(vault.open(vault.seal(value, 'whk_1'), 'whk_1')).toEqual(value);
});

test('a sealed value shows nothing of itself, and differs each time', () => {
  const sealed = vault.seal('whsec_abc', 'whk_1');
  expect(sealed.includes('whsec_abc')).toBe(false);
  expect(sealed.equals(vault.seal('whsec_abc', 'whk_1'))).toBe(false);
});

test('a value does not open with another key or context, or once any byte is changed or cut off', () => {
  const sealed = vault.seal('whsec_abc', 'whk_1');
  expect(() => otherVault.open(sealed, 'whk_1')).toThrow('another master key');
  expect(() => vault.open(sealed, 'whk_2')).toThrow('The secret of whk_2');
  for (let at = 0; at < sealed.length; at++) {
    const changed = Buffer.from(sealed);
    changed[at] ^= 1;
    expect(() => vault.open(changed, 'whk_1')).toThrow('The secret of whk_1');
    expect(() => vault.open(sealed.subarray(0, at), 'whk_1')).toThrow('The secret of whk_1');
  }
});

test('the fingerprint tells keys apart', () => {
  expect(new Vault(Buffer.alloc(32, 1)).fingerprint).toBe(vault.fingerprint);
  expect(otherVault.fingerprint).not.toBe(vault.fingerprint);
});

test('first starts at once agree on one owner-only master key', async () => {
  const dataDir = join(scratch, 'new');
  const keys = await Promise.all([1, 2, 3, 4].map(() => masterKeyIn(dataDir)));
  expect(keys).toEqual(Array(4).fill(await masterKeyIn(dataDir)));
  expect(await readdir(dataDir)).toEqual(['master.key']);
  expect((await stat(dataDir)).mode & 0o777).toBe(0o700);
  expect((await stat(join(dataDir, 'master.key'))).mode & 0o777).toBe(0o600);
});

test('a damaged key file is reported and never replaced', async () => {
  const path = join(scratch, 'master.key');
  await writeFile(path, 'cut short');
  await expect(masterKeyIn(scratch)).rejects.toThrow('restore it from a backup');
  expect(await readFile(path, 'utf8')).toBe('cut short');
});
