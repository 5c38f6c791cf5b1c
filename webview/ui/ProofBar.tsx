import { PROOF_NAMES, type ProofState } from '../../src/ledger/model/vocabulary';
import './ProofBar.css';

/** More would be too thin to see. The words still count them all. */
const MOST_SEGMENTS = 16;

/** Such as "1 passes, 1 not done". */
export const tallyProof = (proof: readonly ProofState[]): string =>
  (Object.keys(PROOF_NAMES) as ProofState[])
    .flatMap((state) => {
      const count = proof.filter((each) => each === state).length;
      return count > 0
        ? `${count} ${count > 1 ? PROOF_NAMES[state].replace(/^(pass|fail)e?s$/, '$1') : PROOF_NAMES[state]}`
        : [];
    })
    .join(', ');

/** A segment for each criterion. */
export function ProofBar({ proof }: { proof: readonly ProofState[] }) {
  const label = `Criteria: ${tallyProof(proof)}`;
  return (
    <span className="proof-bar" role="img" aria-label={label} title={label}>
      {proof.slice(0, MOST_SEGMENTS).map((state, index) => (
        <span key={index} data-proof={state} />
      ))}
    </span>
  );
}
