import './App.css';
import { Notes } from './form/Field';
import { Form } from './form/Form';
import { Activity } from './sections/Activity';
import { Criteria } from './sections/Criteria';
import { Changes, Description, Doubts, History, Reviews } from './sections/Details';
import { Header } from './sections/Header';
import { usePanel } from './store/store';

export function App() {
  const card = usePanel(({ shown }) => shown?.view.card);
  const isGone = usePanel((state) => state.isGone);
  const isReadOnly = usePanel(({ shown }) => shown?.readOnly !== undefined);
  const isForm = usePanel(({ isUnsealing }) => isUnsealing || card?.state === 'draft') && !isReadOnly && !card?.broken;
  const hasActivity = usePanel(({ activity, shown }) => activity.length + (shown?.view.questions.length ?? 0) > 0);
  if (isGone)
    return (
      <main className="ticket gone">
        This ticket has been deleted or dropped. "CT2: More Commands…" can bring it back.
      </main>
    );
  if (!card) return null;

  const showsActivity = hasActivity || (!isForm && card.state !== 'done' && card.state !== 'in-review') || card.agents;
  return (
    <main className="ticket" data-ticket-panel={card.id}>
      <Header />
      <div className="columns">
        <div className="body">
          {isForm ? (
            <Form />
          ) : (
            <>
              <Notes />
              <Criteria />
              <Notes field="criteria" />
              <Description />
              <Changes />
              <Doubts />
              <Reviews />
              <History />
            </>
          )}
        </div>
        {showsActivity && <Activity />}
      </div>
    </main>
  );
}
