export const STEPS = ['publish', 'delivery', 'update', 'outbox'] as const;
export type Step = (typeof STEPS)[number];

/** For each step, the milliseconds from just before each call or outbox row until the step was seen. */
export type Samples = Record<Step, number[]> & { peakMb: number };

export interface QuietSettings {
  url: string;
  key: string;
  tenantId: string;
  databaseUrl: string;
  /** The service's process. */
  pid: number;
}
