import '@mantine/core/styles.css';
import '@mantine/charts/styles.css';
import '@mantine/notifications/styles.css';
import './app/styles.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { queryClient } from './api/reading.ts';
import { isPortal, routerBase } from './api/session.ts';
import { App } from './app/App.tsx';
import { ignoreRepeats } from './app/repeats.ts';
import { cssVariables, styleNonce, theme } from './app/theme.ts';
import { brand, dressPage, withBrand } from './portal/brand.ts';
import { historyState } from './portal/link.ts';
import { carryLinkToNewTabs } from './portal/new-tabs.ts';
import { Portal } from './portal/Portal.tsx';

// The scroll lock of dialogs looks here for its nonce.
Object.assign(globalThis, { __webpack_nonce__: styleNonce });

ignoreRepeats();
if (isPortal) {
  dressPage();
  carryLinkToNewTabs();
}

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider
      theme={withBrand(theme)}
      cssVariablesResolver={cssVariables}
      defaultColorScheme="auto"
      forceColorScheme={brand.scheme === 'auto' ? undefined : brand.scheme}
      getStyleNonce={() => styleNonce}
    >
      <Notifications />
      <QueryClientProvider client={queryClient}>
        <Router
          base={routerBase}
          aroundNav={(navigate, to, options) => navigate(to, { ...options, state: historyState() })}
        >
          {isPortal ? <Portal /> : <App />}
        </Router>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
