import { Entity } from 'typeorm';
import { EventFields } from './event-fields.ts';

@Entity()
export class Event extends EventFields {}
