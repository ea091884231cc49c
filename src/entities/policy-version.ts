import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What a policy said when decisions were made under this number. Never changed, and kept after the policy is deleted. */
@Entity()
export class PolicyVersion {
  @PrimaryColumn('text') name!: string;
  @PrimaryColumn('integer') version!: number;
  @Column('text') source!: 'PRESET' | 'CONFIG' | 'SAVED';
  /** JSON, before inheritance. */
  @Column('text') written!: string;
  /** JSON, with everything inherited filled in. */
  @Column('text') definition!: string;
  /** The name of the key that made it. Null when it came with a release or the config file. */
  @Column('text', { nullable: true }) author!: string | null;
  @Column('text', { nullable: true }) authorKeyId!: string | null;
  @Column('text') cause!: string;
  @Column('timestamptz') createdAt!: Date;
}
