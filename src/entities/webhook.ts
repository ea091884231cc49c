import { Column, Entity } from 'typeorm';
import type { Authentication } from '../base/authentication.ts';
import type { Envelope } from '../base/envelope.ts';
import type { Health } from '../base/health.ts';
import { Identified } from './identified.ts';

export type WebhookStatus = 'ACTIVE' | 'FAILING' | 'DISABLED' | 'DELETED';

export type DisabledBy = 'POLICY' | 'TENANT' | 'OPERATOR';

export type BodyFormat = 'ENVELOPE' | 'RAW' | 'BATCH' | 'CLOUDEVENTS';

/** Everything secret about a webhook. Stored encrypted and bound to the webhook's id, so it opens for no other row. */
export interface Credentials extends Authentication {
  /** Newest first. Only the newest has no expiry. */
  secrets: { value: string; expiresMs: number | null }[];
  password: string | null;
  headers: Record<string, string>;
  /** The destination's secret options. */
  destination?: Record<string, string> | undefined;
}

export interface DestinationSetting {
  /** The name of a destination module. */
  use: string;
  /** As written, with a mask for each secret one. */
  options: Record<string, unknown>;
}

@Entity()
export class Webhook extends Identified {
  @Column('text') tenantId!: string;
  /** The caller's own id. Unique among the tenant's webhooks that are not deleted. */
  @Column('text', { nullable: true }) uid!: string | null;
  /** With any password masked. If there is a destination, this only describes it, and its scheme is not HTTP's. */
  @Column('text') url!: string;
  @Column('jsonb', { nullable: true }) destination!: DestinationSetting | null;
  @Column('text', { nullable: true }) description!: string | null;
  /** JSON, as the caller wrote it. */
  @Column('text', { nullable: true }) metadata!: string | null;
  @Column('text', { array: true }) subscribedEvents!: string[];
  /** Empty: it gets events of any channel, and of none. */
  @Column('text', { array: true }) channels!: string[];
  @Column('text', { nullable: true }) filter!: string | null;
  @Column('text', { nullable: true }) policyName!: string | null;
  @Column('text', { array: true }) notifyEmails!: string[];
  @Column('integer', { nullable: true }) maxConcurrency!: number | null;
  @Column('double precision', { nullable: true }) ratePerSecond!: number | null;
  @Column('boolean') ordered!: boolean;
  @Column('text') format!: BodyFormat;
  /** Null: the standard names. */
  @Column('jsonb', { nullable: true }) envelope!: Envelope | null;
  @Column('text', { nullable: true }) transform!: string | null;
  @Column('integer') batchSize!: number;
  @Column('text', { nullable: true }) signer!: string | null;
  @Column('bytea') credentials!: Buffer;
  /** When the client certificate expires, until a notice has said so. */
  @Column('timestamptz', { nullable: true }) unannouncedClientExpiry!: Date | null;
  /** The same for the trusted authority's certificate. */
  @Column('timestamptz', { nullable: true }) unannouncedCaExpiry!: Date | null;
  @Column('jsonb') health!: Health;
  /** Queued deliveries up to this `due.seq` are a backlog. The sender alternates between them and newer ones. */
  @Column({ type: 'bigint', insert: false }) backlogSeq!: number;
  @Column('timestamptz', { nullable: true }) disabledAt!: Date | null;
  @Column('text', { nullable: true }) disabledBy!: DisabledBy | null;
  @Column('text', { nullable: true }) disabledReason!: string | null;
  @Column('timestamptz', { nullable: true }) deletedAt!: Date | null;
  /** Raised by a trigger at every update, so that the newer of two copies can be told. */
  @Column({ type: 'bigint', insert: false, update: false }) revision!: number;
  /** Computed by Postgres from the columns above. */
  @Column({ type: 'text', insert: false, update: false }) status!: WebhookStatus;
}

export type UpsertOutcome = 'CREATED' | 'UPDATED' | 'UNCHANGED' | 'REFUSED';
