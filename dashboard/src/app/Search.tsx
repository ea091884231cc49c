import { Kbd, TextInput } from '@mantine/core';
import { useHotkeys, useInputState } from '@mantine/hooks';
import { Search as SearchIcon } from 'lucide-react';
import { useRef, type ReactNode, type SubmitEvent } from 'react';
import { useLocation } from 'wouter';
import { useNarrowing } from '../portal/narrowing.ts';
import { hrefOfId, withQuery } from '../ui/links.tsx';

export function Search(): ReactNode {
  const [, navigate] = useLocation();
  const showsEvents = useNarrowing().shows('EVENTS');
  const [typed, setTyped] = useInputState('');
  const input = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => input.current?.focus()]]);

  function search(event: SubmitEvent): void {
    event.preventDefault();
    const text = typed.trim();
    const otherwise = showsEvents
      ? withQuery('/events', { idempotencyKey: text })
      : `/webhooks/${encodeURIComponent(text)}`;
    if (text) navigate(hrefOfId(text) ?? otherwise);
    setTyped('');
  }

  return (
    <form onSubmit={search}>
      <TextInput
        ref={input}
        size="xs"
        maw={380}
        aria-label="Search"
        placeholder={showsEvents ? 'Find by id or idempotency key' : 'Find by id'}
        leftSection={<SearchIcon size={14} />}
        rightSection={<Kbd size="xs">/</Kbd>}
        value={typed}
        onChange={setTyped}
      />
    </form>
  );
}
