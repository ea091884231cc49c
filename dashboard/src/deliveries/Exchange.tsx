import { Alert, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Named } from '../api/graphql.ts';
import { curlOf } from '../text/curl.ts';
import { formatTime, withLocalTimes } from '../text/format.ts';
import { Copy } from '../ui/Copy.tsx';
import { PolicyLink } from '../ui/links.tsx';
import { Section } from '../ui/Page.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { isOverHttp, madeRequest, titleOf, type Attempt } from './attempt.ts';

function headOf(firstLine: string, headers: Attempt['requestHeaders']): string {
  return [firstLine, ...headers.map(({ name, value }) => `${name}: ${value}`)].join('\n');
}

const CURES: Partial<Record<Named<'AttemptError'>, string>> = {
  FILTER:
    "No request was made. Retry sends it anyway. The webhook's Retry failed and Recover ask its filter again, as it is then.",
  TRANSFORM: "No request was made. Mend the webhook's transform, then Retry.",
};

function Decider({ decision }: Pick<Attempt, 'decision'>): ReactNode {
  return (
    <>
      Decided by <PolicyLink name={decision.policyName} />, version {decision.policyVersion}
      {decision.rule && `, under its rule for ${decision.rule}`}.
      {decision.retryAt && ` Retry set for ${formatTime(decision.retryAt)}.`}
    </>
  );
}

export function Exchange({ attempt }: { attempt: Attempt }): ReactNode {
  const { url, requestHeaders, requestBody, responseStatus, error, decision } = attempt;
  const isSent = madeRequest(attempt);
  const isHttp = isSent && isOverHttp(attempt);
  return (
    <Section
      title={titleOf(attempt)}
      actions={
        isHttp &&
        requestBody !== null && (
          <Copy isLabelled label="Copy as curl" text={curlOf({ url, headers: requestHeaders, body: requestBody })} />
        )
      }
    >
      <Alert
        color={attempt.errorCode ? 'red' : 'teal'}
        role="note"
        title={error === decision.reason ? undefined : error}
      >
        {withLocalTimes(decision.reason)}
        <Text size="xs" c="dimmed" mt={4}>
          {(attempt.errorCode && CURES[attempt.errorCode]) ?? <Decider decision={decision} />}
        </Text>
      </Alert>
      {isHttp && responseStatus > 0 && (
        <>
          <TextBlock label="Response body" text={attempt.responseBody ?? ''} />
          <TextBlock label="Response headers" text={headOf(`HTTP ${responseStatus}`, attempt.responseHeaders)} />
        </>
      )}
      {requestBody !== null && <TextBlock label="Request body" text={requestBody} />}
      {isSent && <TextBlock label="Request headers" text={headOf(isHttp ? `POST ${url}` : url, requestHeaders)} />}
    </Section>
  );
}
