import { Column, Entity, PrimaryColumn } from 'typeorm';

export const DEFAULT_TENANT = 'default';
/** Its webhooks receive every tenant's notices, so only ADMIN can see or use it. */
export const OPERATOR_TENANT = '_operator';

@Entity()
export class Tenant {
  @PrimaryColumn('text') id!: string;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text', { array: true }) contacts!: string[];
  @Column('text', { nullable: true }) policyName!: string | null;
  @Column('text', { array: true }) allowNetworks!: string[];
  @Column('integer', { nullable: true }) maxConcurrency!: number | null;
  /** Patterns of the restricted event types that it may have. */
  @Column('text', { array: true }) grantedEvents!: string[];
  /** Raised by a trigger whenever the tenant, or the way its events are routed, changes. */
  @Column({ type: 'bigint', insert: false, update: false }) revision!: number;
  /** Set from `eraseTenant` until the row is deleted, with the last of its data. */
  @Column('timestamptz', { nullable: true }) erasingSince!: Date | null;
  @Column('timestamptz') createdAt!: Date;
}
