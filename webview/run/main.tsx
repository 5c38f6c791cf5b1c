import '../ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { connect } from './store';

createRoot(document.getElementById('root')!).render(<App />);
connect();
