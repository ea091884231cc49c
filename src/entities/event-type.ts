import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity()
export class EventType {
  @PrimaryColumn('text') name!: string;
  @Column('text', { nullable: true }) description!: string | null;
  @Column('text', { nullable: true }) example!: string | null;
  @Column('text', { nullable: true }) schema!: string | null;
  /** Only for the tenants whose `grantedEvents` match it. */
  @Column('boolean') restricted!: boolean;
  @Column('boolean') deprecated!: boolean;
  @Column('timestamptz') updatedAt!: Date;
}
