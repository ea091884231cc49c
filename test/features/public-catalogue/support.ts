import type { Api } from '../../support/api.ts';

export const MARKUP = '<img src=x onerror=alert(1)></style><script>alert(2)</script>';

export const INVOICE = {
  name: 'invoice.paid',
  description: `An invoice has been paid in full.\n${MARKUP}`,
  example: '{"id":9007199254740993,"status":"paid","lines":[{"sku":"BOOK-1","parts":[]}],"note":null}',
  schema: JSON.stringify({
    type: 'object',
    required: ['id', 'lines'],
    properties: {
      id: { type: 'integer', minimum: 1, description: 'The number on the invoice.' },
      status: { enum: ['paid', 'refunded'] },
      paidAt: { type: 'string', format: 'date-time', deprecated: true },
      lines: { type: 'array', items: { $ref: '#/$defs/line' } },
      note: { type: 'string', nullable: true, description: MARKUP },
      payer: { oneOf: [{ type: 'string', format: 'email' }, { properties: { [MARKUP]: { const: MARKUP } } }] },
    },
    $defs: {
      line: {
        type: 'object',
        required: ['sku'],
        properties: {
          sku: { type: 'string', pattern: '^BOOK-' },
          parts: { type: 'array', items: { $ref: '#/$defs/line' } },
        },
      },
    },
  }),
};

export function saveType(api: Api, input: object) {
  return api.call('mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }', { input });
}
