import { Entity, PrimaryColumn } from 'typeorm';

@Entity()
export class RefusedEvent {
  @PrimaryColumn('text') id!: string;
}
