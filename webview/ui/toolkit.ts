import {
  type Button,
  type Dropdown,
  type Option,
  provideVSCodeDesignSystem,
  type TextField,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import type { DetailedHTMLProps, HTMLAttributes } from 'react';

// The toolkit's React wrappers would bundle every element it has. React 19 needs no wrappers.
provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField());

type Props<Element, Own extends keyof Element> = DetailedHTMLProps<HTMLAttributes<Element>, Element> &
  Partial<Pick<Element, Own>>;

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React declares its elements in one
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': Props<Button, 'disabled' | 'appearance'>;
      'vscode-dropdown': Props<Dropdown, 'value'>;
      'vscode-option': Props<Option, 'value' | 'selected'>;
      'vscode-text-field': Props<TextField, 'value' | 'placeholder' | 'disabled'>;
    }
  }
}
