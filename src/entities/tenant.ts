import { Column, Entity, PrimaryColumn } from 'typeorm';

export const DEFAULT_TENANT = 'default';

@Entity()
export class Tenant {
  @PrimaryColumn('text') id!: string;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text', { array: true }) contacts!: string[];
  @Column('text', { nullable: true }) policyName!: string | null;
  @Column('text', { array: true }) allowNetworks!: string[];
  @Column('integer', { nullable: true }) maxConcurrency!: number | null;
  /** Raised by a trigger whenever the tenant, or the way its events are routed, changes. */
  @Column({ type: 'bigint', insert: false, update: false }) revision!: number;
  @Column('timestamptz') createdAt!: Date;
}
