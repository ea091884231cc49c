function ignore(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Makes a double click on a button, or a held Enter, act once. Disabling a button while it works is not enough: the
 * server can answer between the two clicks, and the second then lands on the same button again, or on whatever took
 * its place. A button that is meant to be pressed in quick succession has `data-repeats`.
 */
export function ignoreRepeats(): void {
  let beganOnButton = false;
  function onClick(event: MouseEvent): void {
    // `detail` counts the clicks in a row, and is 0 for one that a key or a script made.
    if (event.detail === 1) beganOnButton = (event.target as Element).closest('button:not([data-repeats])') !== null;
    else if (event.detail > 1 && beganOnButton) ignore(event);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !event.repeat) return;
    const isNewLine = (event.target as Element).matches(':read-write:not(input)') && !event.ctrlKey && !event.metaKey;
    if (!isNewLine) ignore(event);
  }
  // The second press would otherwise select the text that has taken the button's place.
  addEventListener('mousedown', (event) => event.detail > 1 && beganOnButton && ignore(event), { capture: true });
  addEventListener('click', onClick, { capture: true });
  addEventListener('keydown', onKeyDown, { capture: true });
}
