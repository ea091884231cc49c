import { idBoundary, type IdPrefix } from '../base/ids.ts';

export interface TimeRange {
  since?: Date | null;
  until?: Date | null;
}

/** The WHERE clause of a list. Values travel as parameters, never as SQL. */
export class Conditions {
  readonly values: unknown[] = [];
  private readonly clauses = ['true'];

  get sql(): string {
    return this.clauses.join(' and ');
  }

  /** Gives the placeholder of a new parameter. */
  parameter(value: unknown): string {
    return `$${this.values.push(value)}`;
  }

  always(clause: string): this {
    this.clauses.push(clause);
    return this;
  }

  /** Adds the clause, in which `?` stands for the value, unless the value is null or left out. */
  given(clause: string, value: unknown): this {
    return value == null ? this : this.always(clause.replace('?', () => this.parameter(value)));
  }

  /** For an id that a person may have pasted. */
  idIs(column: string, id: string | null | undefined): this {
    return this.given(`${column} = ?`, id?.trim());
  }

  /** A range of times as a range of ids, which every index already ends with. */
  madeWithin(prefix: IdPrefix, { since, until }: TimeRange): this {
    this.given('id >= ?', since && idBoundary(prefix, since.getTime()));
    return this.given('id < ?', until && idBoundary(prefix, until.getTime()));
  }
}
