# Prometheus alert rules. `fault: ours` needs the operator now; `fault: receiver` is a customer's to mend.
# docs/operations.md says what to do about each. The scrape job is assumed to be named hookwright.
groups:
  - name: hookwright
    rules:
      - alert: HookwrightDown
        expr: up{job="hookwright"} == 0
        for: 1m
        labels: { severity: page, fault: ours }
        annotations: { summary: A process does not answer or cannot reach the database }
      - alert: HookwrightNotSending
        expr: max(hookwright_senders) == 0 or max(hookwright_paused) == 1
        for: 5m
        labels: { severity: page, fault: ours }
        annotations: { summary: No process is sending or sending is paused }
      - alert: HookwrightRetriesLate
        expr: max(hookwright_overdue_seconds) > 30
        for: 2m
        labels: { severity: page, fault: ours }
        annotations: { summary: Agenda is not starting scheduled attempts }
      - alert: HookwrightRefusingCalls
        expr: sum(rate(hookwright_refusals_total{code=~"UNAVAILABLE|INTERNAL_SERVER_ERROR"}[5m])) > 0
        for: 10m
        labels: { severity: page, fault: ours }
        annotations: { summary: Callers are being refused through no fault of theirs }
      - alert: HookwrightCannotSend
        expr: sum(rate(hookwright_own_faults_total[5m])) > 0
        for: 10m
        labels: { severity: page, fault: ours }
        annotations: { summary: Requests cannot leave this service }
      - alert: HookwrightBehind
        expr: max(hookwright_oldest_due_seconds{status="ACTIVE"}) > 900
        for: 15m
        labels: { severity: ticket, fault: ours }
        annotations: { summary: Deliveries to a healthy webhook are waiting }
      - alert: HookwrightWorkWaiting
        expr: max(hookwright_waiting_mails) > 0 or max(hookwright_refused_events) > 0
        for: 1h
        labels: { severity: ticket, fault: ours }
        annotations: { summary: Notice emails or refused outbox rows are waiting }
      - alert: HookwrightReceiversFailing
        expr: max(hookwright_unwell_webhooks{status="FAILING"}) > 0
        for: 6h
        labels: { severity: info, fault: receiver }
        annotations: { summary: Some receivers have been failing for hours }
