import './App.css';
import { Lanes } from './lanes/Lanes';
import { useLayout } from './model/layout';
import { Announcer } from './notices/Announcer';
import { ReadOnlyBanner } from './notices/ReadOnlyBanner';
import { RefusalPanel } from './notices/RefusalPanel';
import { Welcome } from './notices/Welcome';
import { useBoard } from './store/store';
import { Selection } from './toolbar/Selection';
import { Toolbar } from './toolbar/Toolbar';

export function App() {
  const header = useBoard((state) => state.header);
  const layout = useLayout();
  if (!header) return null;

  return (
    <main className={`board ${layout}`} aria-busy={header.loading}>
      <h1 className="visually-hidden">Ticket board</h1>
      {header.readOnly !== undefined && <ReadOnlyBanner reason={header.readOnly} />}
      {header.project === undefined ? (
        !header.loading && <Welcome />
      ) : (
        <>
          <Toolbar header={header} />
          {/* Scroll positions and measured heights belong to one project at one size. */}
          <Lanes key={`${layout} ${header.project}`} />
        </>
      )}
      <Selection />
      <RefusalPanel />
      <Announcer />
    </main>
  );
}
