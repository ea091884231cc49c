import { defaultFieldResolver, getNamedType, type GraphQLSchema } from 'graphql';
import type { PortalAction, PortalSection } from '../../base/portal.ts';
import { requireAction, requireSection, type PortalContext } from '../../features/portal/index.ts';
import { fieldsOf, type Resolve } from './fields.ts';

/** A field is part of a section if it returns one of these types, or a page of them. So no path leads around it. */
const SECTION_OF_TYPE: Record<string, PortalSection> = {
  Stats: 'OVERVIEW',
  Delivery: 'DELIVERIES',
  Attempt: 'DELIVERIES',
  Recovery: 'DELIVERIES',
  RecoveryPreview: 'DELIVERIES',
  RetryFailedPreview: 'DELIVERIES',
  WhyNot: 'DELIVERIES',
  Event: 'EVENTS',
  EventType: 'EVENT_TYPES',
  Notice: 'NOTICES',
};

/** The fields whose type does not tell their sections. A link must show one section of each inner list. */
const SECTIONS_OF_FIELD: Record<string, PortalSection[][]> = {
  // It is what the delivery sends, and so is in each attempt's request anyway.
  'Delivery.event': [],
  'Query.whyNot': [['EVENTS'], ['DELIVERIES']],
  'Query.unfinishedDeliveryCount': [['DELIVERIES']],
  // The token reads the payloads of the webhook's events, past ones too.
  'Mutation.rotatePollToken': [['EVENTS', 'DELIVERIES']],
};

const UPSERT: PortalAction[] = ['CREATE', 'EDIT', 'MANAGE_SECRETS'];

/** Every mutation that WEBHOOKS_WRITE opens. A test fails if one is missing. */
const ACTIONS_OF_MUTATION: Record<string, PortalAction[]> = {
  createWebhook: ['CREATE'],
  upsertWebhook: UPSERT,
  upsertWebhooks: UPSERT,
  updateWebhook: ['EDIT'],
  enable: ['EDIT'],
  disable: ['EDIT'],
  deleteWebhook: ['DELETE'],
  revealSecret: ['MANAGE_SECRETS'],
  rotateSecret: ['MANAGE_SECRETS'],
  rotatePollToken: ['MANAGE_SECRETS'],
  sendTest: ['SEND_TEST'],
  retry: ['RESEND'],
  replay: ['RESEND'],
  retryFailed: ['RESEND'],
  attemptNow: ['RESEND'],
  cancelDelivery: ['RESEND'],
  recover: ['RESEND'],
  cancelRecovery: ['RESEND'],
};

function guarded(resolve: Resolve, sections: PortalSection[][], actions: PortalAction[]): Resolve {
  return (source, args, context, info) => {
    for (const anyOf of sections) requireSection(context as PortalContext, ...anyOf);
    for (const action of actions) requireAction(context as PortalContext, action);
    return resolve(source, args, context, info);
  };
}

/** Keeps a portal link to what it shows and may do. The routes under /v1 run these same fields. */
export function narrowPortalLinks(schema: GraphQLSchema): void {
  for (const { type, field } of fieldsOf(schema)) {
    // A link cannot publish, and a page is reached only through a field that is guarded.
    if (type.name === 'PublishResult' || type.name.endsWith('Connection')) continue;
    const section = SECTION_OF_TYPE[getNamedType(field.type).name.replace(/Connection$/, '')];
    const sections = SECTIONS_OF_FIELD[`${type.name}.${field.name}`] ?? (section ? [[section]] : []);
    const actions = (type === schema.getMutationType() && ACTIONS_OF_MUTATION[field.name]) || [];
    if (sections.length + actions.length === 0) continue;
    if (field.subscribe) field.subscribe = guarded(field.subscribe, sections, actions);
    else field.resolve = guarded(field.resolve ?? defaultFieldResolver, sections, actions);
  }
}
