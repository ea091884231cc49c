import escapeHtml from 'escape-html';

/** Text that is HTML already. Only `markup` makes it, so that all other text is escaped. */
export interface Markup {
  readonly html: string;
}

type Part = Markup | Markup[] | string | false | null | undefined;

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join('');
  return typeof part === 'string' ? escapeHtml(part) : part ? part.html : '';
}

export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { html: literals.map((literal, index) => literal + render(parts[index])).join('') };
}
