import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The consumer of a poll webhook: its token, and how far it has read. Made with the first token. */
@Entity()
export class Poller {
  /** The webhook's. */
  @PrimaryColumn('text') id!: string;
  @Column('bytea') tokenHash!: Buffer;
  /** With `position`, the point in the feed that it has acknowledged. */
  @Column('uuid', { nullable: true }) epoch!: string | null;
  @Column({ type: 'bigint', default: 0 }) position!: number;
  @Column('text', { nullable: true }) lastEventId!: string | null;
  @Column('timestamptz', { nullable: true }) lastPolledAt!: Date | null;
  @Column('timestamptz', { nullable: true }) caughtUpAt!: Date | null;
  /** The latest event on which the filter could not decide, and why. */
  @Column('text', { nullable: true }) undecidedEventId!: string | null;
  @Column('text', { nullable: true }) undecidedError!: string | null;
}
