import type { GraphQLSchema } from 'graphql';
import { buildSchemaSync, type PubSub } from 'type-graphql';
import { DateTime } from '../schema/scalars.ts';
import { AuditResolver } from './audit.ts';
import { authChecker } from './auth-checker.ts';
import { BodyResolver } from './bodies.ts';
import { AttemptResolver, DeliveryResolver } from './deliveries.ts';
import { EventTypeResolver } from './event-types.ts';
import { EventResolver } from './events.ts';
import { FeedResolver } from './feed.ts';
import { addGuards } from './guards/index.ts';
import { ApiKeyResolver } from './keys.ts';
import { NoticeResolver } from './notices.ts';
import { OutboxResolver } from './outbox.ts';
import { PolicyResolver } from './policy-store.ts';
import { PollingResolver } from './polling.ts';
import { PortalResolver } from './portal.ts';
import { RecoveryResolver } from './recovery.ts';
import { SettingsResolver } from './settings.ts';
import { SimulationResolver } from './simulation.ts';
import { StatsResolver } from './stats.ts';
import { TenantResolver } from './tenants.ts';
import { WebhookResolver } from './webhooks.ts';

function describeRoots(schema: GraphQLSchema): GraphQLSchema {
  schema.getQueryType()!.description = 'Reading. Lists have keyset cursors.';
  schema.getMutationType()!.description = 'Changing. A refusal is a top-level error, and changes nothing.';
  schema.getSubscriptionType()!.description = 'Live updates over graphql-ws, from every process.';
  return schema;
}

export const schema = addGuards(
  describeRoots(
    buildSchemaSync({
      resolvers: [
        ApiKeyResolver,
        AttemptResolver,
        AuditResolver,
        BodyResolver,
        DeliveryResolver,
        EventResolver,
        EventTypeResolver,
        FeedResolver,
        NoticeResolver,
        OutboxResolver,
        PolicyResolver,
        PollingResolver,
        PortalResolver,
        RecoveryResolver,
        SettingsResolver,
        SimulationResolver,
        StatsResolver,
        TenantResolver,
        WebhookResolver,
      ],
      authChecker,
      scalarsMap: [{ type: Date, scalar: DateTime }],
      // type-graphql insists on one, although every subscription brings its own iterator.
      pubSub: {} as PubSub,
    }),
  ),
);
