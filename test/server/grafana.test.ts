import { readFile } from 'node:fs/promises';
import { beforeAll, expect, test } from '@jest/globals';
import { parser } from '@prometheus-io/lezer-promql';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';

interface Dashboard {
  panels: { title: string; targets: { expr: string; legendFormat: string }[] }[];
  templating: { list: { name: string; query: string }[] };
}

/** Prometheus adds these to every series. */
const TARGET_LABELS = ['job', 'instance'];

const dashboard = JSON.parse(await readFile('examples/operations/grafana.json', 'utf8')) as Dashboard;
const queries = dashboard.panels.flatMap(({ title, targets }) => targets.map((target) => ({ title, ...target })));

const service = useService();
let lines: string[];

beforeAll(async () => {
  const { token } = await service.api.withKey({ scopes: ['METRICS'] });
  const { tenantId } = await service.hook();
  // A counter with labels has no series until it has counted something.
  await service.api.publish(tenantId);
  await expect(service.api.publish(tenantId, { payload: 'no' })).rejects.toThrow('payload');
  await eventually(async () => {
    const response = await fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
    lines = (await response.text()).split('\n');
    expect(lines).toContain('hookwright_requests_total{outcome="SUCCESS"} 1');
  });
});

/** The text of each node of one kind. Throws if the query is not PromQL. */
function partsOf(expr: string, kind: string) {
  const query = expr.replaceAll('$__rate_interval', '5m');
  const parts: string[] = [];
  const tree = parser.configure({ strict: true }).parse(query);
  tree.iterate({ enter: ({ name, from, to }) => void (name === kind && parts.push(query.slice(from, to))) });
  return parts;
}

test.each(queries)('$title: $expr', ({ expr, legendFormat }) => {
  const selectors = partsOf(expr, 'VectorSelector');
  expect(selectors).not.toEqual([]);
  for (const selector of selectors) {
    const [metric] = partsOf(selector, 'Identifier');
    const isRate = partsOf(expr, 'FunctionCall').some((call) => call.startsWith(`rate(${selector}`));
    expect(lines).toContain(`# TYPE ${metric} ${isRate ? 'counter' : 'gauge'}`);

    const series = lines.filter((line) => line.split(/[{ ]/)[0] === metric).join('\n');
    const [job, ...matchers] = partsOf(selector, 'UnquotedLabelMatcher');
    expect(job).toBe('job="$job"');
    for (const matcher of matchers) expect(series).toContain(matcher);
    const inLegend = legendFormat.match(/(?<=\{\{)\w+/g) ?? [];
    const grouped = partsOf(expr, 'GroupingLabels').flatMap((labels) => labels.match(/\w+/g)!);
    for (const label of [...inLegend, ...grouped]) {
      if (!TARGET_LABELS.includes(label)) expect(series).toContain(`${label}="`);
    }
  }
});

test('the dashboard shows every metric, and finds its jobs by one of them', () => {
  const served = lines.flatMap((line) => /^# TYPE (\w+)/.exec(line)?.[1] ?? []);
  expect(new Set(queries.flatMap(({ expr }) => partsOf(expr, 'Identifier')))).toEqual(new Set(served));
  const { query } = dashboard.templating.list.find(({ name }) => name === 'job')!;
  expect(served.map((metric) => `label_values(${metric}, job)`)).toContain(query);
});
