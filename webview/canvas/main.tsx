import '../ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import './standalone.css';
import { connect } from './store/store';

createRoot(document.getElementById('root')!).render(<App />);
connect();
