import { Alert, Input } from '@mantine/core';
import { useId, useLayoutEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { ApiError } from '../api/request.ts';
import { inWords, withLocalTimes } from '../text/format.ts';
import { problemInWords } from '../text/problems.ts';

const WRAPPER = '.mantine-InputWrapper-root';

/** Its own text, without the mark of a required field. */
function shownLabelOf(input: HTMLElement): string | undefined {
  return input.closest(WRAPPER)?.querySelector('label')?.firstChild?.textContent ?? undefined;
}

/** The input whose form path, name or label is the field, or else the closest part of it: `a.b[0]`, `a.b`, `a`, `b`. */
function findInput(scope: Element, field: string): HTMLElement | undefined {
  const inputs = [...scope.querySelectorAll<HTMLElement>(':is(input, textarea, select):not([type=hidden])')];
  const parts = field.split(/[.[\]]+/).filter(Boolean);
  const names = [...parts.map((_, cut) => parts.slice(0, parts.length - cut).join('.')), parts.at(-1)!];
  const isNamed = (input: HTMLElement, name: string): boolean =>
    input.closest('[data-path]')?.getAttribute('data-path') === name ||
    input.getAttribute('name') === name ||
    shownLabelOf(input)?.toLowerCase() === inWords(name).toLowerCase();
  return names.flatMap((name) => inputs.filter((input) => isNamed(input, name)))[0];
}

/** Ties the input to the message with this id. Returns the function that undoes it. */
function markInvalid(input: HTMLElement, messageId: string): () => void {
  const describedBy = input.getAttribute('aria-describedby') ?? '';
  input.setAttribute('aria-describedby', `${describedBy} ${messageId}`.trim());
  input.setAttribute('aria-invalid', 'true');
  return () => {
    input.setAttribute('aria-describedby', describedBy);
    input.setAttribute('aria-invalid', 'false');
  };
}

interface FieldProps {
  message: string;
  field: string;
  takesFocus?: boolean;
}

function FieldProblem({ message, field, takesFocus }: FieldProps): ReactNode {
  const id = useId();
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const scope = anchor?.closest('form, main');
  const input = scope ? findInput(scope, field) : undefined;
  useLayoutEffect(() => {
    if (!input) return;
    for (const fold of document.querySelectorAll('details')) fold.open ||= fold.contains(input);
    if (takesFocus) input.focus();
    return markInvalid(input, id);
  }, [input, id, takesFocus]);
  const label = input && shownLabelOf(input);
  const text = input ? problemInWords(message, field, label ?? input.ariaLabel ?? inWords(field)) : message;
  return (
    <>
      <span hidden ref={setAnchor} />
      {label ? (
        createPortal(
          <Input.Error id={id} role="alert" mt={5}>
            {text}
          </Input.Error>,
          input.closest(WRAPPER)!,
        )
      ) : (
        <Alert color="red">
          <span id={id}>{text}</span>
        </Alert>
      )}
    </>
  );
}

/**
 * Shows an error. One that names a field goes below the input of that name in the same form or page, in the words of
 * its label. An input has its name from `getInputProps`, from `name`, or from a label that says the same.
 */
export function Problem({ error, takesFocus }: { error: Error | null | undefined; takesFocus?: boolean }): ReactNode {
  if (error instanceof ApiError && error.field)
    return <FieldProblem message={error.message} field={error.field} takesFocus={takesFocus} />;
  return error && <Alert color="red">{withLocalTimes(error.message)}</Alert>;
}
