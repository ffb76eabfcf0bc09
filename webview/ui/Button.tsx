import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import type { ComponentProps, ReactNode } from 'react';
import { onFirstClick } from './firstClick';

// The toolkit's React entry would bring all of its controls, and register each as the page loads.
provideVSCodeDesignSystem().register(vsCodeButton());

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- where React looks for custom elements
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': ComponentProps<'button'> & { readonly appearance: 'primary' | 'secondary' };
    }
  }
}

interface ButtonProps {
  readonly children: ReactNode;
  readonly secondary?: boolean;
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

export function Button({ children, secondary, disabled, onClick }: ButtonProps): ReactNode {
  return (
    <vscode-button
      appearance={secondary ? 'secondary' : 'primary'}
      disabled={disabled ?? false}
      onClick={disabled ? undefined : onFirstClick(onClick)}
    >
      {children}
    </vscode-button>
  );
}
