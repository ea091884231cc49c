import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Prec, type Extension } from '@codemirror/state';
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

interface Props {
  label: string;
  height: number;
  language: Extension;
  value: string;
  onChange: (value: string) => void;
  onRun: () => void;
}

export function CodeEditor({ label, height, language, value, onChange, onRun }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(onRun);

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current!,
      extensions: [
        basicSetup,
        language,
        LOOK,
        EditorView.cspNonce.of(styleNonce),
        EditorView.contentAttributes.of({ 'aria-label': label }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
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
  }, [value, label, language]);

  return <Paper ref={parent} h={height} className="editor" />;
}
