/** Each answer to "why has this webhook not received this event?", with its meaning. */
export const WHY_NOT_REASONS = {
  DELIVERED: 'It has. `at` is when.',
  FAILED: 'Its delivery was given up or halted, or its filter could not decide. `at` is when.',
  REMOVED: 'It did not arrive, and retention has removed its delivery.',
  OTHER_TENANT: 'The event belongs to another tenant than the webhook.',
  MADE_AFTER_EVENT: 'The webhook did not exist yet. `at` is when it was made.',
  NOT_GRANTED: "The event's type is restricted, and not among the tenant's `grantedEvents`.",
  NOT_SUBSCRIBED: "The event's type is not among `subscribedEvents`.",
  OTHER_CHANNEL: 'The webhook has channels, and the event has none of them.',
  FILTERED_OUT: "The webhook's filter does not accept the event.",
  NOT_QUEUED: "It was never queued, although today's settings do not rule it out.",
  DISABLED: 'The webhook is disabled. `at` is since when.',
  DELETED: 'The webhook is deleted. `at` is since when.',
  PAUSED: 'The operator has paused all sending.',
  SERVICE_FAULT: 'A fault of this service keeps the webhook from being sent to. No attempt is spent.',
  RECOVERING: 'It waits for its turn in a recovery.',
  EARLIER_EVENT: 'It waits behind an earlier event with the same ordering key.',
  BACKOFF: 'An attempt failed. `at` is when the next is due.',
  SLOWED: 'The receiver asked for a pause with Retry-After. `at` is when that ends.',
  PROBING: 'The receiver keeps failing, and gets one request at a time. `at` is when the next may leave.',
  RATE_LIMITED: "It waits for its turn under the webhook's `ratePerSecond`.",
  POLLED: "The poll webhook's consumer has acknowledged a cursor past it.",
  NOT_POLLED: "It waits for the poll webhook's consumer, which has not acknowledged it.",
  QUEUED: 'Its request is in flight, or waits for a free slot.',
};

export type WhyNotReason = keyof typeof WHY_NOT_REASONS;
