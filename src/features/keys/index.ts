/** API keys: issuing, revoking and authenticating them. */
export { authenticate, bearerOf, contextFor } from './authentication.ts';
export { hashOf, KeyCache } from './cache.ts';
export type { KeyContext, KeyDeps } from './deps.ts';
export {
  createApiKey,
  installAdminKey,
  issueKey,
  listApiKeys,
  makeFirstKey,
  revokeApiKey,
  type KeyWithToken,
  type NewKey,
} from './keys.ts';
export {
  endOutdatedSessions,
  endSession,
  newSessionToken,
  requireOwnOrigin,
  SESSION_COOKIE,
  startSession,
} from './sessions.ts';
