import './toolkit';

interface Props {
  children: string;
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ children, disabled = false, onClick }: Props) {
  return (
    <vscode-button disabled={disabled} onClick={disabled ? undefined : onClick}>
      {children}
    </vscode-button>
  );
}
