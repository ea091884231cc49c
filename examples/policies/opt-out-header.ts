import { defineModule, z } from 'hookwright';

/** `{ "use": "opt-out-header", "header": "x-no-retry" }` */
export const optOutHeader = defineModule({
  slot: 'responses',
  name: 'opt-out-header',
  description: 'Lets a receiver refuse one event for good, by sending a header with its error.',
  options: z.object({
    header: z.string().trim().toLowerCase().describe('The response header that stops retries.'),
  }),
  decide({ header }, { response }) {
    return Object.hasOwn(response.headers, header)
      ? { action: 'fail', reason: `the receiver sent ${header}` }
      : { action: 'retry', reason: '' };
  },
});
