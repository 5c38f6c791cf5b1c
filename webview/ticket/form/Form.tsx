import { type } from '../store/editing';
import { usePanel } from '../store/store';
import { CriteriaField } from './CriteriaField';
import { Field, Notes, TextBox, useValue } from './Field';

interface ListProps {
  field: 'requirements' | 'constraints' | 'files' | 'dependsOn' | 'labels';
  label: string;
  placeholder: string;
  separator?: string;
  autoFocus?: boolean;
}

function ListField({ field, label, placeholder, separator = '\n', autoFocus }: ListProps) {
  const value = useValue(field).join(separator);
  return (
    <Field field={field} label={label}>
      <TextBox
        aria-label={label}
        placeholder={placeholder}
        autoFocus={autoFocus}
        value={value}
        onChange={({ target }) => type(field, target.value.split(separator))}
      />
    </Field>
  );
}

/** A draft, or a sealed ticket that is being edited. */
export function Form() {
  const context = useValue('context');
  const isNew = usePanel(({ shown }) => shown!.view.form.requirements.length === 0);
  return (
    <div className="form">
      <Notes />
      <ListField
        field="requirements"
        label="Requirements"
        placeholder="What must be true, one to a line"
        autoFocus={isNew}
      />
      <CriteriaField />
      <ListField field="files" label="Files" placeholder="Files or folders that will change, one to a line" />
      <ListField
        field="constraints"
        label="Constraints"
        placeholder="What the work must keep or must not do, one to a line"
      />
      <Field field="context" label="Context">
        <TextBox
          aria-label="Context"
          placeholder="Why it is needed, and what a builder should know"
          value={context}
          onChange={({ target }) => type('context', target.value)}
        />
      </Field>
      <div className="pair">
        <ListField field="dependsOn" label="Waits for" placeholder="Ticket numbers, such as 004, 006" separator="," />
        <ListField field="labels" label="Labels" placeholder="Separated by commas" separator="," />
      </div>
    </div>
  );
}
