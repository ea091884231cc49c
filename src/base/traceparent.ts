/** Version, trace id, parent id and flags. A version after 00 may have more fields. */
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(?=$|(?<!^00.{53})-)/;

/** The known fields of a W3C `traceparent`. Null if it is not valid, since a broken trace must not cost an event. */
export function parseTraceparent(text: string): string | null {
  return TRACEPARENT.exec(text.trim())?.[0] ?? null;
}
