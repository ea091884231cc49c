import type { CreateWebhookInput, SaveEventTypeInput, TenantInput } from '../../client/generated/schema.ts';

export interface Entry<Input> {
  /** Where it came from, in words that lead a reader there, such as `line 12`. */
  origin: string;
  /** As in the API, a field left out is kept, and null restores its default. */
  input: Input;
  /** Shown in place of the fields that hold a value from the environment. */
  written?: Record<string, string>;
}

/** Why an entry cannot be applied. */
export interface Problem {
  origin: string;
  message: string;
}

export interface DesiredPolicy {
  name: string;
  /** JSON text. */
  definition: string;
}

export interface DesiredTenant extends TenantInput {
  id: string;
  policy?: string | null;
}

/** What the service should hold. A kind that is left out is not touched, even by pruning. */
export interface DesiredState {
  eventTypes?: Entry<SaveEventTypeInput>[];
  policies?: Entry<DesiredPolicy>[];
  tenants?: Entry<DesiredTenant>[];
  webhooks?: Entry<CreateWebhookInput>[];
  /** Entries that could not be read. Any of them stops the run before it changes anything. */
  problems?: Problem[];
}
