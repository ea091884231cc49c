import type { Configuration } from 'openid-client';
import { mergeClaims, type Claims } from './claims.ts';

const TIMEOUT_SECONDS = 10;

export interface ProviderSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  clientAuthentication: 'client_secret_post' | 'client_secret_basic';
  providerScopes: string[];
}

/** The random values that tie the provider's answer to one request. */
export interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

/** An OpenID Connect provider. It is first contacted when someone signs in, so the service starts while it is down. */
export class Provider {
  private configuration?: Configuration;

  private constructor(
    private readonly client: typeof import('openid-client'),
    private readonly settings: ProviderSettings,
  ) {}

  /** Loads the library, which a service without sign-in never needs. */
  static async load(settings: ProviderSettings): Promise<Provider> {
    return new Provider(await import('openid-client'), settings);
  }

  /** Where to send the browser, and what to check on its return. */
  async authorize(redirectUri: string): Promise<{ url: string; checks: Checks }> {
    const { client, settings } = this;
    const checks = {
      pkceCodeVerifier: client.randomPKCECodeVerifier(),
      expectedState: client.randomState(),
      expectedNonce: client.randomNonce(),
    };
    const { href } = client.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: redirectUri,
      scope: [...new Set(['openid', ...settings.providerScopes])].join(' '),
      state: checks.expectedState,
      nonce: checks.expectedNonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    return { url: href, checks };
  }

  /** Redeems the code in the URL that the browser came back to. The provider's tokens are not kept. */
  async claimsFor(callbackUrl: URL, checks: Checks): Promise<Claims> {
    const configuration = await this.discover();
    const tokens = await this.client.authorizationCodeGrant(configuration, callbackUrl, checks);
    // With a nonce to check, the library refuses an answer that has no ID token.
    const idToken = tokens.claims()!;
    // In the code flow, a provider may give the email and the groups only there.
    const userInfo = configuration.serverMetadata().userinfo_endpoint
      ? await this.client.fetchUserInfo(configuration, tokens.access_token, idToken.sub)
      : {};
    return mergeClaims(idToken, userInfo);
  }

  private async discover(): Promise<Configuration> {
    const { client, settings } = this;
    const issuer = new URL(settings.issuer);
    const method =
      settings.clientAuthentication === 'client_secret_basic' ? client.ClientSecretBasic : client.ClientSecretPost;
    return (this.configuration ??= await client.discovery(
      issuer,
      settings.clientId,
      {},
      method(settings.clientSecret),
      {
        timeout: TIMEOUT_SECONDS,
        // The settings allow http: only on loopback.
        execute: issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [],
      },
    ));
  }
}
