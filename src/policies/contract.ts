import type { z } from 'zod';
import type { Health, Incident } from '../base/health.ts';
import type { AttemptError } from '../base/outcome.ts';

export const SLOTS = ['backoff', 'responses', 'notify', 'disable', 'retention'] as const;
export type Slot = (typeof SLOTS)[number];

/** What a module is told about an attempt that has just ended. A frozen copy. */
export interface AttemptFacts {
  readonly eventType: string;
  /** From 1, within the delivery's current cycle. */
  readonly attemptNumber: number;
  readonly response: {
    /** 0 when there was no HTTP response. */
    readonly status: number;
    readonly errorCode: AttemptError | null;
    /** Lower-case names. */
    readonly headers: Readonly<Record<string, string>>;
  };
  /** The incident already counts a failed attempt. For a success it is the incident that the success closes. */
  readonly health: Readonly<Health> & { readonly incident: Readonly<Incident> };
  /** The end of the attempt. */
  readonly nowMs: number;
  /** From 0 up to, but not including, 1. */
  readonly random: number;
}

export interface NotifyFacts extends AttemptFacts {
  /** The delivery's status after this attempt. DELIVERED asks about a "recovered" notice, the others a "failing" one. */
  readonly deliveryStatus: 'DELIVERED' | 'ATTEMPTING' | 'FAILED';
}

/** A set of rows, never a single one, so that deleting takes few statements. */
export interface RetentionScope {
  readonly tenantId: string | null;
  /** Null for events, which belong to no webhook. */
  readonly webhookId: string | null;
  /** How the deliveries ended; null for events. */
  readonly status: 'DELIVERED' | 'FAILED' | null;
}

export interface SlotFacts {
  backoff: AttemptFacts;
  responses: AttemptFacts;
  notify: NotifyFacts;
  disable: AttemptFacts;
  retention: RetentionScope;
}

/** A `reason` is a few plain words. It is shown in the attempt log and in notices. */
export interface SlotDecisions {
  /** The wait before the next attempt; null gives up. */
  backoff: { delayMs: number | null; reason: string };
  /** `disable` disables the webhook and retries the delivery. `retryAfterMs` is the least wait before a retry. */
  responses: { action: 'retry' | 'fail' | 'disable'; retryAfterMs?: number | null; reason: string };
  notify: { shouldNotify: boolean; reason: string };
  disable: { shouldDisable: boolean; reason: string };
  /** Null keeps forever. */
  retention: { keepMs: number | null };
}

export interface SlotModule<S extends Slot, Options extends z.ZodType = z.ZodType> {
  slot: S;
  /** What a policy writes after `use`. */
  name: string;
  description?: string;
  /** An object schema for the keys beside `use`. */
  options: Options;
  /** Pure and synchronous: no I/O, no clock and no randomness but the facts'. */
  decide(options: z.output<Options>, facts: SlotFacts[S]): SlotDecisions[S];
  /**
   * For `notify` only, and as pure: when the webhook gets a "failing" notice if no attempt ends before then, or null.
   * It is asked again after that notice, with `noticedMs` set to its time.
   */
  dueAt?(options: z.output<Options>, health: AttemptFacts['health']): number | null;
}

export type PolicyModule = { [S in Slot]: SlotModule<S> }[Slot];

/** A module that could not decide, so that its slot's fallback did. */
export interface ModuleFault {
  slot: Slot;
  module: string;
  message: string;
}

/** Infers the types of `decide` from the slot and the options. */
export function defineModule<S extends Slot, Options extends z.ZodType>(
  module: SlotModule<S, Options>,
): SlotModule<S, Options> {
  return module;
}
