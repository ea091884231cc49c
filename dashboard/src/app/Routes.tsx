import { Button } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { Component, Suspense, type ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { useNarrowing } from '../portal/narrowing.ts';
import { Empty, Missing } from '../ui/Empty.tsx';
import { Waiting } from '../ui/Loaded.tsx';
import { usePlaces } from './places.ts';

export function focusContent(): void {
  document.querySelector('main')?.focus({ preventScroll: true });
}

/** The usual cause is an upgrade, after which the files that an open tab asks for are gone. */
class Fallback extends Component<{ children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): object {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Empty title="This page could not be shown" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        The server may have been upgraded, or be out of reach.
      </Empty>
    );
  }
}

const NOT_SHOWN = <Empty title="This page is not shown here">Your access does not include it.</Empty>;

export function Routes(): ReactNode {
  const places = usePlaces();
  const { opens } = useNarrowing();
  const [path] = useLocation();
  useDidUpdate(() => {
    scrollTo(0, 0);
    focusContent();
  }, [path]);
  return (
    <Fallback key={path}>
      <Suspense fallback={<Waiting />}>
        <Switch>
          {places
            .flatMap(({ path, page, within }) => Object.entries({ [path]: page, ...within }))
            .map(([pattern, page]) => (
              <Route key={pattern} path={pattern} component={page} />
            ))}
          <Route>
            {path === '/' && places[0] ? (
              <Redirect to={places[0].path} replace />
            ) : opens(path) ? (
              <Missing thing="page" />
            ) : (
              NOT_SHOWN
            )}
          </Route>
        </Switch>
      </Suspense>
    </Fallback>
  );
}
