import { createRoot } from 'react-dom/client';
import '../ui/base.css';
import { App } from './App';
import { connect } from './store/connect';

createRoot(document.getElementById('root')!).render(<App />);
connect();
