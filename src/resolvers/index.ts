import type { GraphQLSchema } from 'graphql';
import { buildSchemaSync, type PubSub } from 'type-graphql';
import { DateTime } from '../schema/scalars.ts';
import { ApiKeyResolver } from './api-keys.ts';
import { AttemptResolver } from './attempts.ts';
import { AuditResolver } from './audit.ts';
import { CatchUpResolver } from './catch-up.ts';
import { DeliveryResolver } from './deliveries.ts';
import { DeliveryActionResolver } from './delivery-actions.ts';
import { EventTypeResolver } from './event-types.ts';
import { EventResolver } from './events.ts';
import { guard } from './guard.ts';
import { NoticeResolver } from './notices.ts';
import { OutboxResolver } from './outbox.ts';
import { PolicyResolver } from './policies.ts';
import { PolicyChangeResolver } from './policy-changes.ts';
import { PortalResolver } from './portal.ts';
import { RecoveryResolver } from './recoveries.ts';
import { SettingsResolver } from './settings.ts';
import { SimulationResolver } from './simulations.ts';
import { StatsResolver } from './stats.ts';
import { TenantResolver } from './tenants.ts';
import { WebhookChangeResolver } from './webhook-changes.ts';
import { WebhookResolver } from './webhooks.ts';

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
        CatchUpResolver,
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
      scalarsMap: [{ type: Date, scalar: DateTime }],
      // type-graphql insists on one, although every subscription brings its own iterator.
      pubSub: {} as PubSub,
    }),
  ),
);
