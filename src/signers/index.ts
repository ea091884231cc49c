import { github } from './vendors/github.ts';
import { shopify } from './vendors/shopify.ts';
import { slack } from './vendors/slack.ts';
import { stripe } from './vendors/stripe.ts';
import { svix } from './vendors/svix.ts';

export const BUILT_IN_SIGNERS = [svix, stripe, github, shopify, slack];
