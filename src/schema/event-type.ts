import { InputType, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';
import { JSONText } from './scalars.ts';

const SCHEMA = 'A JSON Schema that every payload of this type must fit when it is published.';

@ObjectType('EventType', { description: 'An entry in the catalogue of event types, which all tenants share.' })
export class CatalogEntry {
  @Has(() => String, 'Such as `invoice.paid`.') name!: string;
  @MayHave(() => String, 'What it means, for those who subscribe.') description?: string;
  @MayHave(() => JSONText, 'A typical payload.') example?: string;
  @MayHave(() => JSONText, SCHEMA) schema?: string;
  @Has(() => Date, 'When it was last saved.') updatedAt!: Date;
}

@InputType({ description: 'An event type to add or change. A field left out is kept, and null clears it.' })
export class SaveEventTypeInput {
  @Has(() => String, 'Such as `invoice.paid`.') name!: string;
  @MayHave(() => String, 'What it means, for those who subscribe.') description?: string | null;
  @MayHave(() => JSONText, 'A typical payload. It must fit the schema.') example?: string | null;
  @MayHave(() => JSONText, SCHEMA) schema?: string | null;
}
