import './markdown.css';
import * as l10n from '@vscode/l10n';
import { PureComponent, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const plugins = [remarkGfm];

/** Only a web link can be clicked, and no image is fetched. Raw HTML is left as text by the library. */
const components: Components = {
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href}>
        {children}
      </a>
    ) : (
      <>
        {children}
        {!href.startsWith('#') && <span className="muted"> ({href})</span>}
      </>
    ),
  img: ({ alt = '', src = '' }) => <span className="muted">{l10n.t('[image: {0}] ({1})', alt, src)}</span>,
};

/** Every address reaches `components` as written, to be shown as text there. */
const asWritten = (address: string): string => address;

/** A class, since only one can catch a failure to render, as of quotes nested thousands deep. */
export class Markdown extends PureComponent<{ readonly text: string }, { readonly failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const { text } = this.props;
    if (this.state.failed) return <p className="plain">{text}</p>;
    return (
      <div className="markdown">
        <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={asWritten}>
          {text}
        </ReactMarkdown>
      </div>
    );
  }
}
