import { ArgsType, Field, ID, InputType, Int, ObjectType, type ClassType } from 'type-graphql';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../base/pages.ts';

@ObjectType({ description: 'Where a page ends.' })
class PageInfo {
  @Field(() => Boolean, { description: 'Whether more follow this page.' })
  hasNextPage!: boolean;

  @Field(() => String, {
    description: 'Give it as `after` to get the next page. Null for an empty page.',
    nullable: true,
  })
  endCursor?: string;
}

@ArgsType()
export class PageArgs {
  @Field(() => Int, { description: `How many to return, 1 to ${MAX_PAGE_SIZE}.`, defaultValue: DEFAULT_PAGE_SIZE })
  first!: number;

  @Field(() => String, { description: 'The `endCursor` of the page before.', nullable: true })
  after?: string | null;
}

/** The type of one page of `node`s, named `{name}Connection`. */
export function connectionOf(name: string, node: ClassType): ClassType {
  @ObjectType(`${name}Connection`, { description: 'One page of a list.' })
  class Connection {
    @Field(() => [node], { description: 'The items of this page.' })
    nodes!: unknown[];

    @Field(() => PageInfo, { description: 'Where this page ends.' })
    pageInfo!: PageInfo;
  }
  return Connection;
}

/** What every filter of the log has. */
@InputType()
export abstract class LogFilter {
  @Field(() => ID, { description: 'Only those of this tenant.', nullable: true })
  tenantId?: string | null;

  @Field(() => Date, { description: 'Only those made at or after this time.', nullable: true })
  since?: Date | null;

  @Field(() => Date, { description: 'Only those made before this time.', nullable: true })
  until?: Date | null;
}
