import { Entity, PrimaryColumn } from 'typeorm';

@Entity()
export class Recovery {
  @PrimaryColumn('text') id!: string;
}
