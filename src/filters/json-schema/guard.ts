/**
 * Called between pieces of work, with the cost of the next piece if that could be long by itself. A unit of cost is
 * about one instruction of a pattern on one character. It throws to stop the work.
 */
export type Guard = (cost?: number) => void;

/** For a thread of its own, where a time limit stops the work from outside. */
export const unguarded: Guard = () => {};

/** The work would hold up the event loop, and has to start again in a thread. */
export class TooHeavy extends Error {}
