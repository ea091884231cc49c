import { afterAll, afterEach, beforeAll, beforeEach, expect } from '@jest/globals';
import axe from 'axe-core';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import type { TestService } from '../support/service.ts';
import { launch } from './chromium.ts';

/**
 * A fresh browser profile for each test. The test fails on an uncaught error, an alert, a breach of the content
 * security policy, or a request to anything but the service and `otherOrigins`.
 */
export function useBrowser(service: TestService, otherOrigins: () => string[] = () => []) {
  const tab = {} as { page: Page; context: BrowserContext; faults: string[] };
  let browser: Browser;
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser?.close());

  beforeEach(async () => {
    const faults: string[] = [];
    const context = await browser.newContext({
      baseURL: service.url,
      locale: 'en-US',
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    context.setDefaultTimeout(45_000);
    const isOurs = (url: URL) => [service.url, ...otherOrigins()].includes(url.origin);
    await context.route(
      (url) => !isOurs(url),
      (route) => (faults.push(`request to ${route.request().url()}`), route.abort()),
    );
    await context.exposeFunction('reportBreach', (text: string) => faults.push(`breach of ${text}`));
    await context.addInitScript(
      `addEventListener('securitypolicyviolation', (event) => reportBreach(event.violatedDirective + ' ' + event.sourceFile))`,
    );
    context.on('weberror', (error) => faults.push(String(error.error())));
    context.on('dialog', (dialog) => {
      if (dialog.type() !== 'beforeunload') faults.push(`alert: ${dialog.message()}`);
      return dialog.accept();
    });
    Object.assign(tab, { context, faults, page: await context.newPage() });
  });

  afterEach(async () => {
    await tab.context.close();
    expect(tab.faults).toEqual([]);
  });
  return tab;
}

/** What a person does, by the words on the screen. */
export function handsOn(page: Page) {
  const dialog = page.getByRole('dialog');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  return {
    dialog,
    press,
    see: (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    go: (name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click(),
    block: (label: string) => page.getByRole('group', { name: label, exact: true }).locator('pre').textContent(),
    async choose(name: string) {
      await press('More actions');
      await page.getByRole('menuitem', { name, exact: true }).click();
    },
    submit: (name: string) => dialog.getByRole('button', { name, exact: true }).click(),
    /** Presses the button, and waits for the dialog to close. */
    async finish(name: string) {
      await dialog.getByRole('button', { name, exact: true }).click();
      await dialog.waitFor({ state: 'detached' });
    },
  };
}

/** Checks what is on the screen with axe, in the light and in the dark theme. */
export async function expectAccessible(page: Page) {
  // Unlike a script element, this is not subject to the content security policy.
  await page.evaluate(`window.axe ? null : (() => { ${axe.source} })()`);
  const violations: string[] = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    // Ended and not awaited, since a transition within a closed section never ends by itself.
    await page.evaluate(
      'document.getAnimations().filter((each) => each instanceof CSSTransition).forEach((each) => each.finish())',
    );
    const results: axe.AxeResults = await page.evaluate(`axe.run({ resultTypes: ['violations'] })`);
    for (const { id, nodes } of results.violations)
      violations.push(
        ...nodes.map((node) => `${colorScheme} ${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
      );
  }
  expect({ url: page.url(), violations }).toEqual({ url: page.url(), violations: [] });
}

export function savePolicy({ api }: TestService, name: string, definition: object) {
  return api.mutate('savePolicy', { name, definition: JSON.stringify(definition) }, 'version');
}

/** A list that grows with each mutation that the page sends. */
export function recordMutations(page: Page) {
  const sent: { name: string; variables: Record<string, unknown> }[] = [];
  page.on('request', (request) => {
    const { query, variables } = request.postDataJSON() ?? {};
    const name = /^mutation (\w+)/.exec(query)?.[1];
    if (name) sent.push({ name, variables });
  });
  return sent;
}
