import './styles/tokens.css';
import './styles/base.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/surfaces.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Gate } from './shell/gate.js';
import { Shell } from './shell/shell.js';
import { ThemeProvider } from './ui/theme.js';

const root = document.getElementById('console');
if (!root) throw new Error('The page has no #console');

createRoot(root).render(
  <StrictMode>
    <ThemeProvider>
      <Gate>
        <Shell />
      </Gate>
    </ThemeProvider>
  </StrictMode>,
);
