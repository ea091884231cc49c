export const MOST_ATTEMPTS = 3;

export const policyOf = ({ waiting, newEvents }) => ({
  backoff: { use: 'table', delays: ['1m', '1m'] },
  responses: { use: 'status-rules', terminal: [400], disable: [410] },
  whileDisabled: { waiting, newEvents },
  disable: null,
  probe: null,
});

export const isFinished = ({ status }) => status === 'DELIVERED' || status === 'FAILED';

/**
 * What one webhook under `policyOf` should do, written from the manual. An action returns false if the service must
 * refuse it. Requests go one at a time, so `send` plays them in turn.
 */
export class Model {
  deliveries = [];
  state = 'enabled';
  answer = 200;
  requests = 0;
  /** The unfinished deliveries, in the order in which they joined. */
  private line = [];

  constructor(private readonly settings) {}

  publish() {
    const how = { enabled: 'hold', disabled: this.settings.newEvents, deleted: 'skip' }[this.state];
    if (how !== 'skip') this.add();
    if (how === 'fail') this.end(this.line.at(-1), 'FAILED', 'halt');
  }

  /** A minute passes. */
  advance() {
    for (const delivery of this.line) delivery.isDue = true;
  }

  retry(delivery) {
    if (delivery.status !== 'FAILED' || this.enable() === false) return false;
    this.line.push(
      Object.assign(delivery, { status: 'PENDING', cycle: delivery.cycle + 1, attemptCount: 0, isDue: true }),
    );
  }

  replay() {
    return this.enable() ?? this.add();
  }

  attemptNow(delivery) {
    if (delivery.status !== 'ATTEMPTING' || this.state !== 'enabled') return false;
    delivery.isDue = true;
  }

  cancelDelivery(delivery) {
    return isFinished(delivery) ? false : this.end(delivery, 'FAILED', 'halt');
  }

  enable() {
    return this.become('enabled');
  }

  disable() {
    return this.become('disabled');
  }

  deleteWebhook() {
    this.become('deleted');
  }

  send() {
    while (this.state === 'enabled') {
      const delivery = this.line.slice(0, this.settings.ordered ? 1 : undefined).find(({ isDue }) => isDue);
      if (!delivery) return;
      this.requests++;
      delivery.log.push(`${delivery.cycle}:${this.answer}`);
      Object.assign(delivery, { status: 'ATTEMPTING', attemptCount: delivery.attemptCount + 1, isDue: false });
      if (this.answer === 200) this.end(delivery, 'DELIVERED');
      else if (this.answer === 400 || delivery.attemptCount === MOST_ATTEMPTS) this.end(delivery, 'FAILED');
      if (this.answer === 410) this.disable();
    }
  }

  /** How many deliveries could go next. The model does not say which of them does. */
  get choices() {
    return this.settings.ordered ? 1 : this.line.filter(({ isDue }) => isDue).length;
  }

  private add() {
    const delivery = { status: 'PENDING', cycle: 1, attemptCount: 0, isDue: true, log: [] };
    this.deliveries.push(delivery);
    this.line.push(delivery);
  }

  private end(delivery, status, entry?) {
    delivery.status = status;
    if (entry) delivery.log.push(`${delivery.cycle}:${entry}`);
    this.line = this.line.filter((other) => other !== delivery);
  }

  private become(state) {
    if (this.state === 'deleted') return false;
    const halts = state === 'deleted' || (state === 'disabled' && this.settings.waiting === 'fail');
    if (halts && state !== this.state) for (const delivery of this.line) this.end(delivery, 'FAILED', 'halt');
    this.state = state;
  }
}
