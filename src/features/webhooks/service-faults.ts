import { batched, type ApiDeps } from '../../api/index.ts';
import { describeServiceFault } from '../../base/service-faults.ts';
import { findServiceFaults } from '../../queue/index.ts';

/** For each webhook, the fault of ours that keeps it from being sent to, in words that its tenant may read. */
export async function serviceFaultsOf({ db }: ApiDeps, webhookIds: readonly string[]): Promise<(string | null)[]> {
  const faults = await findServiceFaults(db, webhookIds);
  return webhookIds.map((id) => (faults.has(id) ? describeServiceFault(faults.get(id)!) : null));
}

export const serviceFaultOf = batched(({ deps }, webhookIds: readonly string[]) => serviceFaultsOf(deps, webhookIds));
