import './toolkit';

interface Props {
  label: string;
  choices: readonly { key: string; name: string }[];
  chosen: string | undefined;
  onChoose: (key: string) => void;
}

export function Dropdown({ label, choices, chosen, onChoose }: Props) {
  return (
    <vscode-dropdown
      aria-label={label}
      value={chosen}
      onChange={({ currentTarget: { value } }) => {
        if (value !== chosen) onChoose(value);
      }}
    >
      {choices.map(({ key, name }) => (
        <vscode-option key={key} value={key} selected={key === chosen}>
          {name}
        </vscode-option>
      ))}
    </vscode-dropdown>
  );
}
