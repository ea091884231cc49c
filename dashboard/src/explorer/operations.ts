import { Kind, parse } from 'graphql';

export interface NamedOperation {
  name: string;
  /** Its offset in the document. */
  start: number;
}

/** None while the text is no document. */
export function operationsIn(text: string): NamedOperation[] {
  try {
    return parse(text).definitions.flatMap((part) =>
      part.kind === Kind.OPERATION_DEFINITION && part.name ? { name: part.name.value, start: part.loc!.start } : [],
    );
  } catch {
    return [];
  }
}
