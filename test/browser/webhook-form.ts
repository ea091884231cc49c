import type { Page } from 'playwright-core';
import { handsOn } from './support.ts';

/** What a person does in a webhook's form. */
export function formOn(page: Page) {
  const hands = handsOn(page);
  const { dialog } = hands;
  return {
    ...hands,
    /** The input whose label is this, with or without the mark of a required one. */
    field: (label: string) =>
      dialog.getByLabel(new RegExp(`^${label}( \\*)?$`)).and(page.locator('input, select, textarea')),
    async unfold(...titles: string[]) {
      for (const title of ['More settings', ...titles]) await dialog.locator('summary', { hasText: title }).click();
    },
    async chooseDestination(name: string) {
      await hands.press('Choose another kind of destination');
      await dialog.getByLabel('Send to').selectOption(name);
    },
    shownId: () => /whk_\w+/.exec(page.url())![0],
  };
}
