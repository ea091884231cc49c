import { Entity, PrimaryColumn } from 'typeorm';

@Entity()
export class EventType {
  @PrimaryColumn('text') id!: string;
}
