import { ArgsType, Field, ID, InputType, Int, ObjectType, type ClassType } from 'type-graphql';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../base/pages.ts';
import { Has, MayHave } from './fields.ts';

@ObjectType({ description: 'Where a page ends.' })
class PageInfo {
  @Has(() => Boolean, 'Whether more follow this page.') hasNextPage!: boolean;
  @MayHave(() => String, 'Give it as `after` to get the next page. Null for an empty page.') endCursor?: string;
}

@ArgsType()
export class PageArgs {
  @Field(() => Int, { description: `How many to return, 1 to ${MAX_PAGE_SIZE}.`, defaultValue: DEFAULT_PAGE_SIZE })
  first!: number;
  @MayHave(() => String, 'The `endCursor` of the page before.') after?: string | null;
}

/** The type of one page of `node`s, named `{name}Connection`. */
export function connectionOf(name: string, node: ClassType): ClassType {
  @ObjectType(`${name}Connection`, { description: 'One page of a list.' })
  class Connection {
    @Has(() => [node], 'The items of this page.') nodes!: unknown[];
    @Has(() => PageInfo, 'Where this page ends.') pageInfo!: PageInfo;
  }
  return Connection;
}

/** What every filter of the log has. */
@InputType()
export abstract class LogFilter {
  @MayHave(() => ID, 'Only those of this tenant.') tenantId?: string | null;
  @MayHave(() => Date, 'Only those made at or after this time.') since?: Date | null;
  @MayHave(() => Date, 'Only those made before this time.') until?: Date | null;
}
