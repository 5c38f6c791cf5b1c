import './toolkit';

interface Props {
  children: string;
  disabled?: boolean;
  secondary?: boolean;
  onClick: () => void;
}

export function Button({ children, disabled = false, secondary, onClick }: Props) {
  return (
    <vscode-button
      appearance={secondary ? 'secondary' : 'primary'}
      disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      {children}
    </vscode-button>
  );
}
