import { Resolver } from 'type-graphql';

@Resolver()
export class PolicyChangeResolver {}
