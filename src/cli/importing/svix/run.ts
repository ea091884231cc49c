import type { Hookwright } from '../../../client/index.ts';
import { CommandError } from '../../shared/errors.ts';
import { count, note, oneLine } from '../../shared/output.ts';
import { withProgress } from '../../shared/progress.ts';
import type { SyncFlags } from '../command.ts';
import { makePlan } from '../plan.ts';
import { sync } from '../sync.ts';
import type { SvixApi } from './api.ts';
import { convert, type Conversion, type ConvertOptions, type Gap } from './convert.ts';
import { readAccount } from './read.ts';

/** A gap, or an existing webhook whose status is not the one that a first import would give it. */
interface Finding extends Omit<Gap, 'effect'> {
  effect: Gap['effect'] | 'STILL_ENABLED' | 'STILL_DISABLED';
}

const HEADINGS: Record<Finding['effect'], string> = {
  IMPORTED: 'Details that are not carried:',
  DISABLED: 'Disabled, until you enable them:',
  STILL_ENABLED: 'Already enabled here, and left so. Disable any that should not be:',
  STILL_DISABLED: 'Already disabled here, and left so. Enable any that should not be:',
  LEFT_OUT: 'Left out:',
};

/** One endpoint that the service refuses must not hold up the rest, since only its customer may be able to mend it. */
async function withoutRefused(client: Hookwright, { state, gaps }: Conversion, flags: SyncFlags): Promise<Conversion> {
  const { problems } = await makePlan(client, state, flags);
  const refused = new Set(problems.map(({ origin }) => origin));
  const accepted = <Item extends { origin: string }>(items: Item[]): Item[] =>
    items.filter(({ origin }) => !refused.has(origin));
  return {
    state: {
      eventTypes: accepted(state.eventTypes),
      tenants: accepted(state.tenants),
      webhooks: accepted(state.webhooks),
    },
    gaps: [...accepted(gaps), ...problems.map((problem): Gap => ({ ...problem, effect: 'LEFT_OUT' }))],
  };
}

/**
 * An import never enables, disables or deletes a webhook that exists: the operator may have mended it, or be emptying
 * Svix after the move. So it points out each one that is out of step with Svix.
 */
async function compareStatuses(client: Hookwright, { state, gaps }: Conversion): Promise<Finding[]> {
  const tenantIds = new Set(state.tenants.map(({ input }) => input.id));
  const entries = new Map(state.webhooks.map((entry) => [`${entry.input.tenantId}/${entry.input.uid}`, entry]));
  const enabled = new Set<string>();
  const findings: Finding[] = [];
  for await (const { id, tenantId, uid, status } of client.webhooks()) {
    if (!uid || !tenantIds.has(tenantId)) continue;
    const entry = entries.get(`${tenantId}/${uid}`);
    const origin = entry?.origin ?? `webhook ${id} of ${tenantId}`;
    if (status !== 'DISABLED') {
      enabled.add(origin);
      if (!entry) findings.push({ origin, message: `Svix has no endpoint ${uid}.`, effect: 'STILL_ENABLED' });
    } else if (entry && !entry.input.disabled) {
      findings.push({ origin, message: 'Svix sends to it.', effect: 'STILL_DISABLED' });
    }
  }
  const compare = (gap: Gap): Finding =>
    gap.effect === 'DISABLED' && enabled.has(gap.origin) ? { ...gap, effect: 'STILL_ENABLED' } : gap;
  return [...gaps.map(compare), ...findings];
}

function noteFindings(findings: Finding[]): void {
  for (const [effect, heading] of Object.entries(HEADINGS)) {
    const group = findings.filter((finding) => finding.effect === effect);
    if (group.length > 0) note(`\n${heading}`);
    for (const { origin, message } of group) note(`  ${oneLine(`${origin}: ${message}`)}`);
  }
}

export async function importSvix(client: Hookwright, api: SvixApi, flags: SyncFlags & ConvertOptions): Promise<void> {
  const whole = convert(await withProgress((report) => readAccount(api, report)), flags);
  const { state, gaps } = await withoutRefused(client, whole, flags);
  const notCarried = await compareStatuses(client, { state: whole.state, gaps });
  await sync(client, state, flags, { extra: { notCarried } });
  if (!flags.json) noteFindings(notCarried);
  const leftOut = new Set(gaps.filter(({ effect }) => effect === 'LEFT_OUT').map(({ origin }) => origin));
  if (leftOut.size > 0) throw new CommandError(`${count(leftOut.size, 'item')} could not be imported.`);
}
