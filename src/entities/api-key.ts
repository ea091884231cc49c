import { Column, Entity } from 'typeorm';
import type { SCOPES } from '../base/scopes.ts';
import type { PortalAction, PortalSection } from '../base/portal.ts';
import { Identified } from './identified.ts';

export type Scope = (typeof SCOPES)[number];

@Entity()
export class ApiKey extends Identified {
  @Column('text') name!: string;
  @Column('bytea') tokenHash!: Buffer;
  @Column('text', { array: true }) scopes!: Scope[];
  @Column('text', { nullable: true }) tenantId!: string | null;
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  @Column('timestamptz', { nullable: true }) revokedAt!: Date | null;
  /** Only a session has one: the verified email of whoever signed in, or else their subject at the provider. */
  @Column('text', { nullable: true }) person!: string | null;
  /** Of the settings that let a session in. */
  @Column('text', { nullable: true }) signInFingerprint!: string | null;
  /** Only the token of a portal link has one: the key that made the link. */
  @Column('text', { nullable: true }) makerId!: string | null;
  /** What a portal link does not show, beside what the settings hide. */
  @Column('text', { array: true, nullable: true }) hiddenSections!: PortalSection[] | null;
  /** All that a portal link may change. Null leaves it to the scopes. */
  @Column('text', { array: true, nullable: true }) allowedActions!: PortalAction[] | null;
}
