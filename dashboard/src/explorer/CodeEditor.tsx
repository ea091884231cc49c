import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Prec, type Extension, type Transaction } from '@codemirror/state';
import { tags } from '@lezer/highlight';
import { Paper } from '@mantine/core';
import { basicSetup, EditorView } from 'codemirror';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { styleNonce } from '../app/theme.ts';

const ink = (color: string): string => `var(--mantine-color-${color}-text)`;

/** In the page's own variables, so that it follows the light and dark themes. */
const LOOK = [
  EditorView.theme({
    '&': { height: '100%' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mantine-font-family-monospace)' },
    '.cm-cursor': { borderLeftColor: 'var(--mantine-color-text)' },
    '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
    '.cm-selectionBackground': { background: 'var(--mantine-primary-color-light) !important' },
    '.cm-gutters': { background: 'var(--tint)', border: 'none', color: 'var(--mantine-color-dimmed)' },
    '.cm-tooltip': { background: 'var(--mantine-color-body)', border: '1px solid var(--paper-border-color)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.atom], color: ink('grape') },
      { tag: tags.propertyName, color: ink('indigo') },
      { tag: [tags.string, tags.number, tags.bool], color: ink('teal') },
      { tag: tags.comment, color: 'var(--mantine-color-dimmed)' },
    ]),
  ),
];

/**
 * Left to replace highlighted text itself, Chromium carries its colour over in a style attribute, which the content
 * security policy forbids. So the editor makes that change.
 */
const REPLACE_SELECTION = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { from, to, empty } = view.state.selection.main;
    if (empty || inputType !== 'insertText' || data === null) return false;
    const replace = (): Transaction =>
      view.state.update(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    // One of these handlers puts a typed bracket or quote around the selection instead.
    if (!view.state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, replace)))
      view.dispatch(replace());
    return true;
  },
  compositionstart(_event, view) {
    if (!view.state.selection.main.empty)
      view.dispatch(view.state.replaceSelection(''), { userEvent: 'delete.selection' });
  },
});

interface Props {
  label: string;
  height: number;
  language: Extension;
  value: string;
  onChange: (value: string) => void;
  /** Gets the cursor's offset in the text. */
  onCursor?: (offset: number) => void;
  onRun: () => void;
}

export function CodeEditor({ label, height, language, value, onChange, onCursor, onRun }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const moved = useEffectEvent((offset: number) => onCursor?.(offset));
  const run = useEffectEvent(onRun);
  const currentValue = useEffectEvent(() => value);

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current!,
      doc: currentValue(),
      extensions: [
        basicSetup,
        language,
        LOOK,
        REPLACE_SELECTION,
        EditorView.cspNonce.of(styleNonce),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
          if (docChanged) changed(state.doc.toString());
          if (docChanged || selectionSet) moved(state.selection.main.head);
        }),
        Prec.highest(
          EditorView.domEventHandlers({
            keydown: ({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && (run(), true),
          }),
        ),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, language]);

  useEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== value) view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value]);

  return <Paper ref={parent} h={height} className="editor" />;
}
