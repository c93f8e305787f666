// This must run before anything imports the contract.
import './no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import './theme.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { subscribe } from './data/connection.ts';
import { createQueryClient, invalidateTopics } from './data/push.ts';
import { UnlessDamaged } from './features/settings/damaged-screen.tsx';
import { restoreTheme } from './features/settings/theme.ts';
import { guardAgainstDoubleClicks } from './ui/double-clicks.ts';

restoreTheme();
guardAgainstDoubleClicks();
const client = createQueryClient();
subscribe((topics) => invalidateTopics(client, topics));

const root = document.getElementById('root');
if (!root) throw new Error('The page has no element with the id "root".');

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={client}>
      <UnlessDamaged>
        <App />
      </UnlessDamaged>
    </QueryClientProvider>
  </StrictMode>,
);
