import { follow } from '../../core/tickets/sealing/moved-criteria';
import type { LineEdit } from '../../ledger/model/problem';
import { SECTIONS, type Ticket } from '../../ledger/tickets/ticket';

/** `AC?` is how a binding reads once its criterion has gone. The seal gate refuses it, so that is never silent. */
const BINDING = /^(\s*-\s+AC)(\d+|\?)(:.*)$/;

interface Anchor {
  /** Its criterion's position among the boxes, while that exists. */
  slot: number | undefined;
  /** What that criterion said when the binding was anchored, and what it said last. */
  firstLabel: string | undefined;
  lastLabel: string | undefined;
}

/** Every box counts, so that a criterion keeps its place while its label or its brackets are being retyped. */
const labelsOf = ({ criteria, strayBoxes }: Ticket): string[] =>
  [...criteria, ...strayBoxes].sort((a, b) => a.line - b.line).map(({ label }) => label);

const bindingsOf = ({ body }: Ticket) =>
  (body.section(SECTIONS.verification)?.lines ?? []).flatMap(({ raw, number: line, fenced, commented }) => {
    const [, head, number, tail] = (!fenced && !commented && BINDING.exec(raw)) || [];
    return head && number && tail ? { line, head, number, tail } : [];
  });

/** Bindings name criteria by position. This follows a draft edit by edit, and keeps each with the criterion it meant. */
export class BindingTracker {
  private labels: string[] = [];
  private anchors: Anchor[] = [];
  /** The bindings as last seen, and as last asked for. Anything else is the user's own doing. */
  private expected: string[] = [];

  constructor(ticket: Ticket) {
    this.anchor(ticket);
  }

  /** Takes the bindings to mean what they now say. */
  anchor(ticket: Ticket): void {
    const bindings = bindingsOf(ticket);
    this.labels = labelsOf(ticket);
    this.expected = [JSON.stringify(bindings.map(({ number, tail }) => number + tail))];
    this.anchors = bindings.map(({ number }) => {
      const label = this.labels[Number(number) - 1];
      return { slot: label === undefined ? undefined : Number(number) - 1, firstLabel: label, lastLabel: label };
    });
  }

  /** Call it after every edit. Returns the renumbering that the edit calls for. */
  update(ticket: Ticket): LineEdit[] {
    const bindings = bindingsOf(ticket);
    const seen = JSON.stringify(bindings.map(({ number, tail }) => number + tail));
    if (!this.expected.includes(seen)) {
      this.anchor(ticket);
      return [];
    }

    const labels = labelsOf(ticket);
    const places = follow(this.labels, labels);
    const onlyPlaceOf = (label = '') =>
      label && labels.filter((each) => each === label).length === 1 ? labels.indexOf(label) : undefined;
    const numbers = this.anchors.map((anchor, index) => {
      if (anchor.firstLabel === undefined) return bindings[index]!.number;
      const followed = anchor.slot === undefined ? onlyPlaceOf(anchor.lastLabel) : places[anchor.slot];
      // Typing a new criterion at the start of an old one pushes the old text down, and the binding goes with the text.
      anchor.slot = onlyPlaceOf(anchor.firstLabel) ?? followed;
      if (anchor.slot === undefined) return '?';
      anchor.lastLabel = labels[anchor.slot];
      return String(anchor.slot + 1);
    });
    this.labels = labels;
    this.expected = [seen, JSON.stringify(bindings.map(({ tail }, index) => numbers[index] + tail))];
    return bindings.flatMap(({ line, head, number, tail }, index) =>
      Number(number) === Number(numbers[index]) || number === numbers[index]
        ? []
        : { line, remove: 1, insert: [head + numbers[index] + tail] },
    );
  }
}
