import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lifetime } from '../harness/lifetime.ts';
import { Program } from '../harness/program.ts';
import { nowMs } from '../harness/time.ts';
import { secretOf, type Answers, type Behaviour, type ReceiverSettings, type Tally } from './protocol.ts';

const POLL_MS = 50;
const STALLED_AFTER_MS = 60_000;

/** The handle on the receiver's process. */
export class Receiver {
  private endpoints = 0;

  private constructor(
    private readonly lifetime: Lifetime,
    readonly program: Program,
    readonly settings: ReceiverSettings,
    private readonly origins: string[],
  ) {}

  static async start(lifetime: Lifetime, settings: ReceiverSettings): Promise<Receiver> {
    const program = Program.ofScript(lifetime, 'receiver/main.ts', settings);
    return new Receiver(lifetime, program, settings, (await program.prints(/Listening at (\S+)\n/)).split(','));
  }

  newEndpoint(behaviour: Behaviour): { url: string; secret: string } {
    const path = `/${behaviour}/${++this.endpoints}`;
    return { url: this.origins[this.endpoints % this.origins.length] + path, secret: secretOf(path) };
  }

  async ask<Question extends keyof Answers>(question: Question): Promise<Answers[Question]> {
    this.program.child.send(question);
    const [answer] = await once(this.program.child, 'message', { signal: this.lifetime.signal });
    return answer as Answers[Question];
  }

  /** Waits until `count` distinct deliveries have arrived since the start. */
  async receives(count: number): Promise<Tally> {
    for (const startMs = nowMs(); ; await sleep(POLL_MS)) {
      const tally = await this.ask('tally');
      if (tally.delivered === count) return tally;
      if (tally.delivered > count || nowMs() - Math.max(startMs, tally.lastDeliveredMs) > STALLED_AFTER_MS) {
        throw new Error(`The receiver got ${tally.delivered} deliveries, not ${count}.`);
      }
    }
  }
}
