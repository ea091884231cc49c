/* What the server and the dashboard agree on about sign-in. */

/** Starts the half of a session that the dashboard sends in place of a key. */
export const SESSION_PREFIX = 'hws_';

/** A failed sign-in returns to the dashboard with one of these names, so a link cannot put other words on the page. */
export const SIGN_IN_FAILURES = {
  stale: 'That sign-in took too long, or was begun in another tab or browser. Sign in again.',
  declined: 'The sign-in was cancelled, or your provider did not allow it.',
  failed: "The sign-in could not be completed with your provider. Try again. The server's log says why.",
  ungranted: 'Your account has no access here. Ask whoever runs this service for it.',
};

export type SignInFailure = keyof typeof SIGN_IN_FAILURES;
