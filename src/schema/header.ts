import { Field, InputType, ObjectType } from 'type-graphql';

@ObjectType({ description: 'An HTTP header.' })
export class Header {
  @Field(() => String, { description: 'In lower case.' })
  name!: string;

  @Field(() => String, { description: 'A credential is shown as `****`.' })
  value!: string;
}

@InputType({ description: 'In an update, sets one header by name and leaves the others; a null value removes it.' })
export class HeaderInput {
  @Field(() => String, { description: 'In any letter case.' })
  name!: string;

  @Field(() => String, { description: 'Printable ASCII. It is stored encrypted and never shown.', nullable: true })
  value?: string | null;
}

export function headerList(headers: Record<string, string>): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}
