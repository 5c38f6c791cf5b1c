import '../ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { listenForShortcuts } from './shortcuts';
import { connect } from './store';

createRoot(document.getElementById('root')!).render(<App />);
listenForShortcuts();
connect();
