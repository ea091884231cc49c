/** An OAuth2 client that gets its tokens by the client credentials grant. */
export interface OAuth2Client {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scopes: string[];
  audience: string | null;
}

/** One or more certificates, with what is shown of them, so that reading a webhook parses none. */
export interface Certificates {
  pem: string;
  subject: string;
  expiresMs: number;
}

export interface TlsSettings {
  /** The client's own certificate comes first, and the key is PKCS#8. */
  client: (Certificates & { key: string }) | null;
  /** Takes the place of the public authorities. */
  trustedCa: Certificates | null;
}

/** How a webhook and its receiver prove who they are, besides headers and signatures. */
export interface Authentication {
  oauth2?: OAuth2Client | undefined;
  tls?: TlsSettings | undefined;
}
