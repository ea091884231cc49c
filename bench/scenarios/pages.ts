import { launch, signIn } from '../../test/browser/chromium.ts';
import { median, type Figures } from '../harness/figures.ts';
import { nowMs } from '../harness/time.ts';
import { ADMIN_KEY } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';
import { againstOwn, ALONE, type Scenario } from './scenario.ts';

const LOADS = 7;
const ROW = 'main tbody tr a';

/** What shows only once the page has its data. */
const PAGES: Record<string, { path: string; selector: string }> = {
  Overview: { path: '/', selector: 'main svg.recharts-surface' },
  Webhooks: { path: '/webhooks', selector: ROW },
  Deliveries: { path: '/deliveries', selector: ROW },
  'Failed deliveries': { path: '/deliveries?status=FAILED', selector: ROW },
  Events: { path: '/events', selector: ROW },
};

/** Playwright's own waits look too seldom to time anything by. */
function shown(selector: string): string {
  return `new Promise((resolve) => setInterval(() => document.querySelector('${selector}') && resolve(), 5))`;
}

/** The median of whole page loads, with the scripts in the browser's cache. */
async function timePages(trial: Trial): Promise<Figures> {
  const service = await trial.startService();
  const browser = await launch();
  trial.lifetime.defer(() => browser.close());
  const page = await browser.newPage({ baseURL: service.url });
  await signIn(page, '/', ADMIN_KEY);

  return trial.measure(service, async () => {
    const figures: Figures = {};
    for (const [name, { path, selector }] of Object.entries(PAGES)) {
      const timesMs: number[] = [];
      while (timesMs.length < LOADS) {
        const startMs = nowMs();
        await page.goto(path, { waitUntil: 'commit' });
        await page.evaluate(shown(selector));
        timesMs.push(nowMs() - startMs);
      }
      figures[name] = median(timesMs);
    }
    return figures;
  });
}

const SHARED = { senders: ALONE, run: timePages };

export const pages: Scenario[] = [
  { ...SHARED, name: 'pages-small', title: 'Dashboard pages at 100,000 deliveries', history: 100_000, targets: [] },
  {
    ...SHARED,
    name: 'pages',
    title: 'Dashboard pages at 1 million deliveries',
    history: 1_000_000,
    targets: Object.keys(PAGES).map((label) => ({
      label,
      figure: label,
      section: 'Dashboard pages at 1 million deliveries, beside 100,000, in ms',
      against: againstOwn('pages-small'),
      atMost: 2,
    })),
  },
];
