import type { GraphQLSchema } from 'graphql';
import { buildSchemaSync, type AuthChecker, type PubSub } from 'type-graphql';
import { requireScope, type RequestContext } from '../api/index.ts';
import type { Scope } from '../entities/api-key.ts';
import { DateTime } from '../schema/scalars.ts';
import { AuditResolver } from './audit.ts';
import { AttemptResolver, DeliveryActionResolver, DeliveryResolver } from './deliveries.ts';
import { EventTypeResolver } from './event-types.ts';
import { EventResolver } from './events.ts';
import { FeedResolver } from './feed.ts';
import { guard } from './guard.ts';
import { ApiKeyResolver } from './keys.ts';
import { NoticeResolver } from './notices.ts';
import { OutboxResolver } from './outbox.ts';
import { PolicyChangeResolver, PolicyResolver } from './policy-store.ts';
import { PortalResolver } from './portal.ts';
import { RecoveryResolver } from './recovery.ts';
import { SettingsResolver } from './settings.ts';
import { SimulationResolver } from './simulation.ts';
import { StatsResolver } from './stats.ts';
import { TenantResolver } from './tenants.ts';
import { WebhookChangeResolver, WebhookResolver } from './webhooks.ts';

/** `@Authorized()` with no scope admits any key. A request with no key never reaches a resolver. */
const authChecker: AuthChecker<RequestContext, Scope> = ({ context }, scopes) => {
  for (const scope of scopes) requireScope(context.caller, scope);
  return true;
};

function describeRoots(schema: GraphQLSchema): GraphQLSchema {
  schema.getQueryType()!.description = 'Reading. Lists have keyset cursors.';
  schema.getMutationType()!.description = 'Changing. A refusal is a top-level error, and changes nothing.';
  schema.getSubscriptionType()!.description = 'Live updates over graphql-ws, from every process.';
  return schema;
}

export const schema = guard(
  describeRoots(
    buildSchemaSync({
      resolvers: [
        ApiKeyResolver,
        AttemptResolver,
        AuditResolver,
        FeedResolver,
        DeliveryActionResolver,
        DeliveryResolver,
        EventResolver,
        EventTypeResolver,
        NoticeResolver,
        OutboxResolver,
        PolicyChangeResolver,
        PolicyResolver,
        PortalResolver,
        RecoveryResolver,
        SettingsResolver,
        SimulationResolver,
        StatsResolver,
        TenantResolver,
        WebhookChangeResolver,
        WebhookResolver,
      ],
      authChecker,
      scalarsMap: [{ type: Date, scalar: DateTime }],
      // type-graphql insists on one, although every subscription brings its own iterator.
      pubSub: {} as PubSub,
    }),
  ),
);
