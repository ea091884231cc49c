import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The one row of settings that all processes share. */
@Entity()
export class Setting {
  @PrimaryColumn('boolean') id!: true;
  /** Tells whether a process was started with the master key that sealed the stored secrets. */
  @Column('text') keyFingerprint!: string;
  /** Null: the one that the config names. */
  @Column('text', { nullable: true }) defaultPolicy!: string | null;
  @Column('boolean') isPaused!: boolean;
}
