import { Alert, Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { checkTenantExists } from '../tenants/tenant.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { countOf, formatCount, formatTime, NONE } from '../text/format.ts';
import { DataTable } from '../ui/DataTable.tsx';
import { textOrNull } from '../ui/editing.ts';
import { useKept } from '../ui/kept.ts';
import { To } from '../ui/links.tsx';
import { Problem } from '../ui/Problem.tsx';
import { timeAgo, TimeInput } from '../ui/TimeInput.tsx';
import { awayFromRules } from './edit.ts';
import type { DraftInput } from './policy.ts';
import { Faults, LABEL_HEIGHT } from './Simulation.tsx';

const Finding = graphql(`
  fragment Finding on ReplayFinding {
    count
    samples {
      deliveryId
      reason
    }
  }
`);

const Replay = graphql(
  `
    query ReplayPolicy($input: ReplayPolicyInput!) {
      replayPolicy(input: $input) {
        attempts
        attemptsAvoided
        cutShortAt
        givenUpButDelivered {
          ...Finding
        }
        givenUpSooner {
          ...Finding
        }
        givenUpUnfinished {
          ...Finding
        }
        keptTrying {
          ...Finding
        }
        disabled {
          ...Finding
        }
        spared {
          ...Finding
        }
        deliveredWhileDisabled {
          ...Finding
        }
        notices {
          failing {
            ...Finding
          }
        }
        deleted {
          deliveries
        }
        faults {
          module
          message
        }
      }
    }
  `,
  [Finding],
);

function Findings({ of }: { of: ResultOf<typeof Replay>['replayPolicy'] }): ReactNode {
  const findings = Object.entries({
    'Deliveries given up that in fact succeeded later': of.givenUpButDelivered,
    'Deliveries given up sooner that in fact failed too': of.givenUpSooner,
    'Deliveries given up whose end is not yet known': of.givenUpUnfinished,
    'Failed deliveries that it would go on trying': of.keptTrying,
    'Times that it disables a webhook': of.disabled,
    'Real disablings that it does not make': of.spared,
    'Real successes while it has the webhook disabled': of.deliveredWhileDisabled,
    '"Failing" notices that it sends': of.notices.failing,
    'Deliveries that its retention deletes': { count: of.deleted.deliveries, samples: [] },
  });
  return (
    <>
      <Faults faults={of.faults} />
      {of.cutShortAt && (
        <Alert color="orange">Attempts from {formatTime(of.cutShortAt)} on were too many to look at.</Alert>
      )}
      <Text>
        Of {countOf(of.attempts, 'recorded attempt')}, this policy would not have made {formatCount(of.attemptsAvoided)}
        .
      </Text>
      <DataTable
        rows={findings.map(([title, { count, samples }]) => ({ title, count, sample: samples[0] }))}
        columns={[
          { title: 'Finding', wraps: true, cell: ({ title }) => title },
          { title: 'Count', width: 90, cell: ({ count }) => formatCount(count) },
          {
            title: 'Example',
            from: 'sm',
            cell: ({ sample }) => (sample ? <To href={`/deliveries/${sample.deliveryId}`}>{sample.reason}</To> : NONE),
          },
        ]}
      />
    </>
  );
}

export function Backtest({ draft }: { draft: DraftInput }): ReactNode {
  const [typed, setTyped] = useKept<{ since?: string; tenantId: string }>('backtest', {
    since: timeAgo('24h'),
    tenantId: '',
  });
  const input = { ...draft, since: typed.since!, tenantId: textOrNull(typed.tenantId) };
  // It reads much of the log, so it runs only when asked.
  const { mutate, variables, data, error, isPending } = useMutation({
    async mutationFn(asked: typeof input) {
      await checkTenantExists(asked.tenantId ?? '');
      return request(Replay, { input: asked });
    },
  });
  const isCurrent = JSON.stringify(variables) === JSON.stringify(input);
  return (
    <>
      <Text c="dimmed">
        Shows what the policy, with your unsaved edits, would have made of real attempts. Nothing is sent.
      </Text>
      <form onSubmit={(event) => (event.preventDefault(), mutate(input))}>
        <Group align="flex-start" gap="xs">
          <TimeInput size="xs" label="Since" value={typed.since} onChange={(since) => setTyped({ ...typed, since })} />
          <TenantInput
            size="xs"
            description={null}
            placeholder="All tenants"
            value={typed.tenantId}
            onChange={(tenantId) => setTyped({ ...typed, tenantId })}
          />
          <Button type="submit" mt={LABEL_HEIGHT} loading={isPending} disabled={!typed.since}>
            Run
          </Button>
        </Group>
      </form>
      {isCurrent && <Problem error={awayFromRules(error)} />}
      {isCurrent && data && <Findings of={data.replayPolicy} />}
    </>
  );
}
