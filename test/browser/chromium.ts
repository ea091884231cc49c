import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

export function launch(): Promise<Browser> {
  const folders = process.env.PATH!.split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`This needs one of ${NAMES.join(', ')} on PATH.`);
  return chromium.launch({ executablePath, args: QUIET });
}

export async function signIn(page: Page, url: string, token: string) {
  await page.goto(url);
  await page.getByLabel('API key').fill(token);
  await page.getByLabel('Stay signed in').check();
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
}
