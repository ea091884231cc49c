import type { ClientAuth } from 'oauth4webapi';
import type { OAuth2Client, TlsSettings } from '../base/authentication.ts';
import type { Outcome } from '../base/outcome.ts';
import { secretsInUrl } from '../base/url-secrets.ts';
import { basicAuth } from '../transport/endpoint.ts';
import { ReceiverError } from '../transport/errors.ts';
import { echoMask, endpointOf, secretsInHeaders, type AddressRules, type Transport } from '../transport/index.ts';
import { textOf } from '../transport/response.ts';

const ANSWER_CHARS = 32_768;
const REASON_CHARS = 500;
/** The statuses with which servers refuse a client whose secret is not where they look for it. */
const REFUSALS = [400, 401, 403];
const FITS_HEADER = /^[\x21-\x7e]+$/;

type Placement = 'header' | 'body';

export interface Token {
  value: string;
  /** Null if the server does not say. */
  lifetimeMs: number | null;
}

function membersOf(body: string | null): Record<string, unknown> {
  try {
    return { ...(JSON.parse(body ?? '') as object) };
  } catch {
    return {};
  }
}

/** Empty if the answer is not an OAuth2 error. */
function oauthErrorOf({ body }: Outcome): string {
  const { error, error_description } = membersOf(body);
  return [error, error_description].filter((part) => typeof part === 'string').join(': ');
}

/** Asks one client's token server for tokens, under the webhook's address rules and TLS settings. */
export class TokenRequester {
  /** Servers differ in where they want the client's secret. The place that last worked comes first. */
  private placements: Placement[] = ['header', 'body'];

  constructor(
    private readonly transport: Pick<Transport, 'send'>,
    private readonly client: OAuth2Client,
    private readonly network: { rules: AddressRules; tls: TlsSettings | undefined },
  ) {}

  /** Rejects with a ReceiverError that gives the server's reason, or with a service fault. */
  async request(timeoutMs: number): Promise<Token> {
    const deadlineMs = performance.now() + timeoutMs;
    const reasons = new Set<string>();
    for (const placement of this.placements) {
      const answer = await this.ask(placement, deadlineMs);
      if (answer.errorCode === null) {
        const token = await this.read(answer);
        this.placements = placement === 'header' ? ['header', 'body'] : ['body', 'header'];
        return token;
      }
      if (answer.errorCode === 'BLOCKED_ADDRESS') {
        throw new ReceiverError('BLOCKED_ADDRESS', `The token URL is blocked: ${answer.error}`);
      }
      reasons.add(this.reasonOf(answer));
      if (!REFUSALS.includes(answer.status)) break;
    }
    throw new ReceiverError('OAUTH2', [...reasons].join('. With the secret in the other place: '));
  }

  /** RFC 6749 has both parts form-encoded. The library also escapes `-_.~`, which many servers do not undo. */
  private get basicHeader(): string {
    return basicAuth(encodeURIComponent(this.client.clientId), encodeURIComponent(this.client.clientSecret));
  }

  private async ask(placement: Placement, deadlineMs: number): Promise<Outcome> {
    const oauth = await import('oauth4webapi');
    const { tokenUrl, clientId, clientSecret, scopes, audience } = this.client;
    const inHeader: ClientAuth = (_server, _client, _body, headers) => headers.set('authorization', this.basicHeader);
    let answer!: Outcome;
    await oauth.clientCredentialsGrantRequest(
      { issuer: tokenUrl, token_endpoint: tokenUrl },
      { client_id: clientId },
      placement === 'header' ? inHeader : oauth.ClientSecretPost(clientSecret),
      { ...(scopes.length > 0 && { scope: scopes.join(' ') }), ...(audience && { audience }) },
      {
        // Whether plain http is allowed was decided when the webhook was saved.
        [oauth.allowInsecureRequests]: true,
        [oauth.customFetch]: async (_url, { headers, body }) => {
          answer = await this.post(headers, Buffer.from(body.toString()), deadlineMs);
          // An outcome says more than a Response can, such as why no answer came.
          return new Response();
        },
      },
    );
    return answer;
  }

  /** A receiver with a private authority often has a public token server, so either kind of authority will do. */
  private async post(headers: Record<string, string>, body: Buffer, deadlineMs: number): Promise<Outcome> {
    const { rules, tls } = this.network;
    const send = (settings: TlsSettings | undefined): Promise<Outcome> =>
      this.transport.send({
        endpoint: endpointOf({ url: this.client.tokenUrl, password: null, headers: {}, rules, tls: settings }),
        headers,
        body,
        timeoutMs: Math.max(1, Math.round(deadlineMs - performance.now())),
        responseBodyChars: ANSWER_CHARS,
      });
    const answer = await send(tls);
    if (answer.errorCode !== 'TLS' || !tls?.trustedCa) return answer;
    const second = await send({ ...tls, trustedCa: null });
    return second.errorCode === 'TLS' ? answer : second;
  }

  /** Its errors never quote the body, which may hold a token. */
  private async read(answer: Outcome): Promise<Token> {
    const oauth = await import('oauth4webapi');
    // Only the members that are used, so that an odd `scope` or a needless `id_token` does not cost the token.
    const { access_token, token_type, expires_in } = membersOf(answer.body);
    const unusable = (why: string): ReceiverError =>
      new ReceiverError('OAUTH2', `The token server answered ${answer.status} with no usable token: ${this.safe(why)}`);
    const token = await oauth
      .processClientCredentialsResponse(
        { issuer: this.client.tokenUrl },
        { client_id: this.client.clientId },
        Response.json({ access_token, token_type: token_type ?? 'bearer', expires_in: expires_in ?? undefined }),
      )
      .catch(({ message }: Error) => Promise.reject(unusable(oauthErrorOf(answer) || message)));
    if (token.token_type !== 'bearer') throw unusable('it is not a bearer token');
    if (!FITS_HEADER.test(token.access_token)) throw unusable('it has characters that a header cannot carry');
    return { value: token.access_token, lifetimeMs: token.expires_in ? token.expires_in * 1000 : null };
  }

  private reasonOf(answer: Outcome): string {
    const { status, error, body } = answer;
    if (status === 0) return `The token server gave no answer: ${error}`;
    if (status < 400) return `The token server answered ${status}; redirects are not followed, so give the final URL`;
    const reason = this.safe(oauthErrorOf(answer) || (body ?? ''));
    return `The token server answered ${status}${reason && `: ${reason}`}`;
  }

  /** The server's words, short, storable and without our secrets. */
  private safe(text: string): string {
    const { clientSecret, tokenUrl } = this.client;
    const secrets = [clientSecret, ...secretsInHeaders({ authorization: this.basicHeader }), ...secretsInUrl(tokenUrl)];
    const { body } = echoMask(secrets)({ headers: {}, body: text, error: null });
    return textOf(Buffer.from(body), REASON_CHARS) ?? '';
  }
}
