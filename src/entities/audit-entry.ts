import { Column, Entity } from 'typeorm';
import { Identified } from './identified.ts';

@Entity()
export class AuditEntry extends Identified {
  @Column('text', { nullable: true }) tenantId!: string | null;
  @Column('text') keyId!: string;
  @Column('text') keyName!: string;
  @Column('text', { nullable: true }) person!: string | null;
  @Column('text') action!: string;
  @Column('text', { nullable: true }) subjectId!: string | null;
  /** A JSON object. */
  @Column('text') details!: string;
}
