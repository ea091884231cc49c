import { Entity, PrimaryColumn } from 'typeorm';

@Entity()
export class PolicyVersion {
  @PrimaryColumn('text') id!: string;
}
