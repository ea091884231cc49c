eventTypes:
  - name: invoice.paid
    description: An invoice was paid in full.
    schema: { type: object, required: [id] }
    example: { id: inv_1 }

policies:
  quick:
    extends: strict
    timeout: 5s

tenants:
  - id: acme
    name: Acme Zürich
    contacts: [ops@acme.example]
    policy: quick

webhooks:
  - tenantId: acme
    uid: billing
    url: https://acme.example/hooks/billing
    subscribedEvents: [invoice.*]
    ratePerSecond: 2.5
    ordered: true
    secret: ${ACME_SECRET}
    headers:
      Authorization: Bearer ${ACME_TOKEN}
