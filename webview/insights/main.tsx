import { createRoot } from 'react-dom/client';
import type { FromInsights, ToInsights } from '../../src/extension/insights/protocol';
import '../ui/base.css';
import { connectToHost } from '../ui/host';
import { App } from './App';

const root = createRoot(document.getElementById('root')!);
const host = connectToHost<ToInsights, FromInsights>();
root.render(<App />);
host.listen((shown) => root.render(<App shown={shown} />));
host.send({ kind: 'ready' });
