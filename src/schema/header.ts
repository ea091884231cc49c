import { InputType, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';

@ObjectType({ description: 'An HTTP header.' })
export class Header {
  @Has(() => String, 'In lower case.') name!: string;
  @Has(() => String, 'A credential is shown as `****`.') value!: string;
}

@InputType({ description: 'In an update, sets one header by name and leaves the others; a null value removes it.' })
export class HeaderInput {
  @Has(() => String, 'In any letter case.') name!: string;
  @MayHave(() => String, 'Printable ASCII. It is stored encrypted and never shown.') value?: string | null;
}

export function headerList(headers: Record<string, string>): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}
