import type { Limits } from '../../../base/limits.ts';

interface Route {
  mailbox: string;
  tenantId: string;
}

/** The spellings of an address that reach one person share one allowance. */
export function mailboxOf(address: string): string {
  return address.toLowerCase().replace(/\+[^@]*@/, '@');
}

/**
 * The daily caps on email. A tenant may mail a recipient only while it has sent them fewer mails than remain of the
 * recipient's cap. So that cap holds across tenants, and no tenant can take more than half of what the others have
 * left.
 */
export class Allowance {
  private readonly byMailbox = new Map<string, number>();
  private readonly byTenant = new Map<string, number>();
  private readonly byRoute = new Map<string, number>();

  constructor(
    private readonly limits: Pick<Limits, 'mailsPerRecipientPerDay' | 'mailsPerTenantPerDay'>,
    used: (Route & { count: number })[],
  ) {
    for (const route of used) this.add(route, route.count);
  }

  /** Whether one more mail may go this way. If so, it is counted. */
  take(route: Route): boolean {
    const [toMailbox, ofTenant, onRoute] = this.countersOf(route).map(([counts, key]) => counts.get(key) ?? 0);
    const isAllowed =
      onRoute! < this.limits.mailsPerRecipientPerDay - toMailbox! && ofTenant! < this.limits.mailsPerTenantPerDay;
    if (isAllowed) this.add(route, 1);
    return isAllowed;
  }

  private add(route: Route, count: number): void {
    for (const [counts, key] of this.countersOf(route)) counts.set(key, (counts.get(key) ?? 0) + count);
  }

  private countersOf({ mailbox, tenantId }: Route): [Map<string, number>, string][] {
    return [
      [this.byMailbox, mailbox],
      [this.byTenant, tenantId],
      [this.byRoute, `${mailbox} ${tenantId}`],
    ];
  }
}
