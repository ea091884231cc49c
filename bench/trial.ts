import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createAuthority } from '../test/support/certificates.ts';
import type { Figures } from './harness/figures.ts';
import { Lifetime } from './harness/lifetime.ts';
import { inParallel } from './harness/load.ts';
import type { Database } from './harness/postgres.ts';
import { trimProfile } from './harness/profile.ts';
import { nowMs } from './harness/time.ts';
import { meterCpu } from './harness/usage.ts';
import type { Behaviour, ReceiverSettings } from './receiver/protocol.ts';
import { Receiver } from './receiver/receiver.ts';
import type { Rig } from './rig.ts';
import type { Scenario } from './scenarios/scenario.ts';
import { startBaseline } from './senders/baseline.ts';
import { Hookwright, type ServeOptions } from './senders/hookwright.ts';
import type { NewWebhook, Sender, SenderName, Surroundings } from './senders/sender.ts';

const RUN_LIMIT_MS = 30 * 60_000;
const SETUP_CALLERS = 8;

/** One sender in one scenario. */
export interface Entry {
  scenario: Scenario;
  sender: SenderName;
  concurrency?: number;
}

export interface TrialOptions {
  scale: number;
  profileFile?: string;
}

export interface Measurement {
  figures: Figures;
  cpuSeconds: Figures;
}

function scaled(count: number, { scale }: TrialOptions): number {
  return Math.ceil(count * scale);
}

/** One run of one entry, with a database and a receiver of its own. */
export class Trial {
  readonly startedAt = new Date();
  readonly lifetime: Lifetime;
  readonly database: Database;
  private timed?: { startMs: number; endMs: number; cpuSeconds: Figures };

  private constructor(
    private readonly rig: Rig,
    private readonly entry: Entry,
    private readonly options: TrialOptions,
    private readonly surroundings: Surroundings,
    readonly receiver: Receiver,
  ) {
    this.lifetime = surroundings.lifetime;
    this.database = surroundings.database;
  }

  static async run(rig: Rig, entry: Entry, options: TrialOptions): Promise<Measurement> {
    const { history, origins = 1, isHttps, wantsCertificate = false } = entry.scenario;
    const template = history ? await rig.history(scaled(history, options)) : undefined;
    const { figures, timed } = await Lifetime.of(rig.lifetime.signal, async (lifetime) => {
      const limit = setTimeout(() => lifetime.fail(new Error('The run took too long.')), RUN_LIMIT_MS);
      lifetime.defer(() => clearTimeout(limit));
      const dir = await rig.newFolder(lifetime);
      const database = await rig.postgres.create(lifetime, template);
      const { tls, env } = isHttps ? await certify(dir, wantsCertificate) : {};
      const receiver = await Receiver.start(lifetime, { origins, tls });
      const trial = new Trial(rig, entry, options, { lifetime, database, dir, env }, receiver);
      return { figures: await entry.scenario.run(trial), timed: trial.timed! };
    });
    if (options.profileFile) await trimProfile(options.profileFile, timed.startMs, timed.endMs);
    return { figures, cpuSeconds: timed.cpuSeconds };
  }

  /** A size under `--scale`. */
  scaled(count: number): number {
    return scaled(count, this.options);
  }

  startSender(): Promise<Sender> {
    const { sender, concurrency } = this.entry;
    return sender === 'hookwright' ? this.startService() : startBaseline(this.surroundings, sender, concurrency);
  }

  startService(role?: ServeOptions['role']): Promise<Hookwright> {
    return Hookwright.start(this.surroundings, { role, profileFile: this.options.profileFile });
  }

  /** Adds a webhook for each entry of `tenants`. */
  addWebhooks(
    sender: Sender,
    tenants: string[],
    behaviour: Behaviour,
    policy?: string,
    settings?: Pick<NewWebhook, 'signer' | 'transform' | 'oauth2' | 'tls'>,
  ): Promise<void> {
    return inParallel(tenants.length, SETUP_CALLERS, (index) =>
      sender.addWebhook({ tenantId: tenants[index]!, policy, ...settings, ...this.receiver.newEndpoint(behaviour) }),
    );
  }

  /** Runs the measured part, after a checkpoint. CPU seconds and the profile cover this alone. */
  async measure<T>(sender: Sender, work: () => Promise<T>): Promise<T> {
    await this.database.query('checkpoint');
    const cpuSince = meterCpu({ ...sender.pids, postgres: this.rig.postgres.pid, receiver: this.receiver.program.pid });
    const startMs = nowMs();
    const result = await work();
    this.timed = { startMs, endMs: nowMs(), cpuSeconds: cpuSince() };
    return result;
  }
}

async function certify(
  dir: string,
  requestCert: boolean,
): Promise<{ tls: ReceiverSettings['tls']; env: NodeJS.ProcessEnv }> {
  const authority = await createAuthority();
  const file = join(dir, 'authority.pem');
  await writeFile(file, authority.ca);
  return { tls: { ...(await authority.issue()), ca: authority.ca, requestCert }, env: { NODE_EXTRA_CA_CERTS: file } };
}
