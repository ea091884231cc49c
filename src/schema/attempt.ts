import { ID, InputType, Int, ObjectType } from 'type-graphql';
import type { AttemptError } from '../base/outcome.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { connectionOf, LogFilter } from './paging.ts';

const AttemptErrorEnum = enumOf<AttemptError>('AttemptError', 'The kind of a failure.', {
  HTTP_STATUS: 'The receiver answered with an error status.',
  REDIRECT: 'The receiver answered with a redirect, which is never followed.',
  TIMEOUT: "No answer came within the policy's timeout.",
  DNS: 'The host name could not be resolved.',
  CONNECTION: 'The connection was refused or broken.',
  TLS: 'The certificate or the handshake was not acceptable.',
  PROTOCOL: 'The answer was not valid HTTP.',
  BLOCKED_ADDRESS: 'The host has a private address that is not allowed.',
  HALTED: 'The delivery was ended without a request.',
  FILTER: "The webhook's filter could not decide on the event, so no request was made.",
});

@ObjectType()
abstract class RequestResult {
  @Has(() => Boolean, 'Whether the status was 200 to 299.') isSuccessful!: boolean;
  @Has(() => Int, '0 when there was no HTTP response.') responseStatus!: number;
  @MayHave(() => String, "Cut to the policy's `responseBodyChars`.") responseBody?: string | null;
  @MayHave(() => AttemptErrorEnum, 'The kind of failure.') errorCode?: AttemptError | null;
  @MayHave(() => String, "What went wrong, in words that the receiver's developer can act on.") error?: string | null;
  @Has(() => Int, 'How long the request took.') latencyMs!: number;
}

@ObjectType({ description: 'What came of `sendTest`.' })
export class TestResult extends RequestResult {}

@ObjectType('Attempt', { description: 'One request and its result, or the closing entry of a halted delivery.' })
export class AttemptType extends RequestResult {
  @Has(() => ID, 'Starts with `att_`. Receivers get it as `webhook-attempt-id`.') id!: string;
  @Has(() => Int, '1, plus 1 for each manual retry.') cycle!: number;
  @Has(() => Int, 'From 1 within the cycle.') number!: number;
  @Has(() => String, 'Where it went, with any password masked.') url!: string;
  @Has(() => Date, 'When it ended.') createdAt!: Date;
}

export const AttemptConnection = connectionOf('Attempt', AttemptType);

@ObjectType({ description: 'What the policy decided after an attempt, and why.' })
export class Decision {
  @Has(() => String, 'The policy that was in force.') policyName!: string;
  @Has(() => Int, 'Its version at the time.') policyVersion!: number;
  @MayHave(() => String, 'The `byEventType` pattern that applied.') rule?: string | null;
  @MayHave(() => Date, 'When it said to try again.') retryAt?: Date | null;
  @Has(() => String, 'The decision in words.') reason!: string;
}

@InputType({ description: 'Narrows a list of attempts.' })
export class AttemptFilter extends LogFilter {
  @MayHave(() => ID, 'Only those to this webhook.') webhookId?: string | null;
  @MayHave(() => Boolean, 'Only successes, or only failures.') isSuccessful?: boolean | null;
  @MayHave(() => Int, 'Only those that got this status; 0 for none.') responseStatus?: number | null;
}
