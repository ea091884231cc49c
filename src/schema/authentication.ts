import { Field, InputType, ObjectType } from 'type-graphql';

const KEPT = 'Masked or left out, the stored one is kept, unless the URL or token URL moves to another origin.';

@InputType({ description: 'Gets a bearer token for each request by the OAuth2 client credentials grant.' })
export class OAuth2Input {
  @Field(() => String, { description: "The token server's token endpoint. The address rules apply to it." })
  tokenUrl!: string;

  @Field(() => String, { description: 'The id that the token server knows.' })
  clientId!: string;

  @Field(() => String, { description: `The client's secret. ${KEPT}`, nullable: true })
  clientSecret?: string | null;

  @Field(() => [String], { description: 'The scopes to ask for. Default: none.', nullable: true })
  scopes?: string[] | null;

  @Field(() => String, { description: 'Sent as the parameter `audience`. Default: none.', nullable: true })
  audience?: string | null;
}

@ObjectType('OAuth2', { description: 'How a webhook gets its bearer tokens.' })
export class OAuth2Type {
  @Field(() => String, { description: 'Without WEBHOOKS_WRITE, its query values and tokens are masked.' })
  tokenUrl!: string;

  @Field(() => String, { description: 'Null without WEBHOOKS_WRITE.', nullable: true })
  clientId?: string;

  @Field(() => String, { description: 'Always masked.' })
  clientSecret!: string;

  @Field(() => [String], { description: 'The scopes that it asks for.' })
  scopes!: string[];

  @Field(() => String, { description: 'The audience that it asks for.', nullable: true })
  audience?: string;
}

@InputType({ description: 'A client certificate for mutual TLS, a private authority to trust, or both. All in PEM.' })
export class TlsInput {
  @Field(() => String, { description: 'The certificate, with any intermediates, in any order.', nullable: true })
  clientCertificate?: string | null;

  @Field(() => String, { description: `Its key, with no passphrase. ${KEPT}`, nullable: true })
  clientKey?: string | null;

  @Field(() => String, {
    description: "The authorities that may issue the receiver's certificate. Default: the public ones.",
    nullable: true,
  })
  trustedCa?: string | null;
}

@ObjectType('Tls', { description: "A webhook's client certificate and trusted authorities." })
export class TlsType {
  @Field(() => String, { description: 'The certificate and its intermediates, in PEM.', nullable: true })
  clientCertificate?: string;

  @Field(() => String, { description: 'Always masked. Null without a client certificate.', nullable: true })
  clientKey?: string;

  @Field(() => String, { description: "The client certificate's subject.", nullable: true })
  subject?: string;

  @Field(() => Date, { description: 'When the client certificate expires.', nullable: true })
  expiresAt?: Date;

  @Field(() => String, { description: 'The trusted authorities, in PEM. Null: the public ones.', nullable: true })
  trustedCa?: string;

  @Field(() => String, { description: 'The subject of the trusted authority that expires last.', nullable: true })
  trustedCaSubject?: string;

  @Field(() => Date, { description: 'When the last of the trusted authorities expires.', nullable: true })
  trustedCaExpiresAt?: Date;
}
