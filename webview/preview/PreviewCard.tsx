import './preview.css';
import { autoUpdate, flip, offset, shift, size, useFloating } from '@floating-ui/react-dom';
import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect } from 'react';
import type { Preview } from '../../shared/sessions';
import { usePage } from '../store';
import { closePreview, PREVIEW_ID, usePreviewed } from './trigger';

const padding = 6;
const middleware = [
  offset(2),
  flip({ padding, crossAxis: false }),
  shift({ padding }),
  size({
    padding,
    apply: ({ availableHeight, elements }) => {
      elements.floating.style.setProperty('--room', `${Math.max(0, availableHeight)}px`);
    },
  }),
];

export function PreviewCard(): ReactNode {
  const shown = usePreviewed((state) => state.shown);
  const preview = usePage((page) => page.preview);
  if (!shown || preview?.session !== shown.session) return null;
  return <Card key={shown.session} anchor={shown.anchor} caption={shown.caption} preview={preview} />;
}

interface Props {
  readonly anchor: HTMLElement;
  readonly caption: readonly (string | undefined)[];
  readonly preview: Preview;
}

function Card({ anchor, caption: [title, ...facts], preview }: Props): ReactNode {
  const {
    refs: { setFloating },
    floatingStyles,
  } = useFloating({
    elements: { reference: anchor },
    placement: 'bottom-end',
    strategy: 'fixed',
    middleware,
    whileElementsMounted: autoUpdate,
  });

  useEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent): void => {
      if (key === 'Escape') closePreview();
    };
    const stop = anchor.querySelector('[data-stop]');
    stop?.setAttribute('aria-describedby', PREVIEW_ID);
    window.addEventListener('keydown', closeOnEscape);
    return () => {
      stop?.removeAttribute('aria-describedby');
      window.removeEventListener('keydown', closeOnEscape);
    };
  }, [anchor]);

  return (
    <div ref={setFloating} id={PREVIEW_ID} role="tooltip" className="preview" style={floatingStyles}>
      <header>
        <p className="preview-title">{title}</p>
        <p className="preview-facts">{facts.filter(Boolean).join(' · ')}</p>
      </header>
      <Messages preview={preview} />
    </div>
  );
}

function Messages({ preview: { messages, agentLabel, problem } }: Pick<Props, 'preview'>): ReactNode {
  if (messages.length === 0)
    return <p className="muted">{problem ?? l10n.t('Nothing has been said yet.')}</p>;
  return (
    <ul>
      {messages.toReversed().map(({ role, text }, age) => (
        <li key={age} data-role={role}>
          <b>{role === 'user' ? l10n.t('You') : agentLabel}</b> {text}
        </li>
      ))}
    </ul>
  );
}
