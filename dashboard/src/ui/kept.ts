import { useSessionStorage } from '@mantine/hooks';
import { useAccess } from '../api/access.ts';
import { TYPED_PREFIX } from '../api/session.ts';

/**
 * State that outlasts a reload and a visit to another page. What is typed may hold a secret, so it is kept only for this
 * tab and this key, and signing out removes it.
 */
export function useKept<Value>(name: string, first: Value): [Value, (value: Value) => void] {
  const key = `${TYPED_PREFIX}${useAccess().key.id}.${name}`;
  const [value, setValue] = useSessionStorage({ key, defaultValue: first, getInitialValueInEffect: false });
  return [value, setValue];
}
