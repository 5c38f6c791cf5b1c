import '../ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { restoreFocusOnReturn } from './store/focus';
import { listenForShortcuts } from './shortcuts';
import { connect } from './store/store';

createRoot(document.getElementById('root')!).render(<App />);
listenForShortcuts();
restoreFocusOnReturn();
connect();
