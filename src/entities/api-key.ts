import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

export const SCOPES = ['EVENTS_PUBLISH', 'WEBHOOKS_READ', 'WEBHOOKS_WRITE', 'ADMIN'] as const;
export type Scope = (typeof SCOPES)[number];

@Entity()
export class ApiKey extends Identified {
  @Column('text') name!: string;
  @Column('bytea') tokenHash!: Buffer;
  @Column('text', { array: true }) scopes!: Scope[];
  @Column('text', { nullable: true }) tenantId!: string | null;
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  @Column('timestamptz', { nullable: true }) revokedAt!: Date | null;
  /** Only the token of a portal link has one: the key that made the link. */
  @Column('text', { nullable: true }) makerId!: string | null;
}
