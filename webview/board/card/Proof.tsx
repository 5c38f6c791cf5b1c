import { Fragment } from 'react';
import type { ProofState } from '../../../src/ledger/model/vocabulary';
import { tallyProof } from '../model/wording';
import './Proof.css';

/** More would be too thin to see. The words still count them all. */
const MOST_SEGMENTS = 40;

export function Proof({ proof }: { proof: ProofState[] }) {
  return (
    <div className="proof">
      {proof.length <= MOST_SEGMENTS && (
        <span className="proof-bar" aria-hidden>
          {proof.map((state, index) => (
            <span key={index} data-proof={state} title={`Criterion ${index + 1}: ${state}`} />
          ))}
        </span>
      )}
      <span className="proof-tally">
        {tallyProof(proof).map((words, index) => (
          <Fragment key={words}>
            {index > 0 && ' · '}
            <span>{words}</span>
          </Fragment>
        ))}
      </span>
    </div>
  );
}
