import { cp, mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { transformFile } from '@swc/core';
import { swc } from './swc.js';

const ROOT = join(import.meta.dirname, '../..');

/** A throwaway copy of the package, compiled without a type check, from which tests start real processes quickly. */
export async function compilePackage() {
  await mkdir(join(ROOT, 'node_modules/.cache'), { recursive: true });
  const folder = await mkdtemp(join(ROOT, 'node_modules/.cache/hookwright-'));
  await cp(join(ROOT, 'package.json'), join(folder, 'package.json'));
  const sources = (await readdir(join(ROOT, 'src'), { recursive: true })).filter((name) => name.endsWith('.ts'));
  await Promise.all(
    sources.map(async (name) => {
      const jsc = { ...swc.jsc, rewriteRelativeImportExtensions: true };
      const { code } = await transformFile(join(ROOT, 'src', name), { jsc });
      const path = join(folder, 'dist', name.replace(/ts$/, 'js'));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, code);
    }),
  );
  return folder;
}
