import '@vscode/codicons/dist/codicon.css';
import './page.css';
import * as l10n from '@vscode/l10n';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { connect } from './bridge';
import { usePage } from './store';

const root = document.getElementById('root');
if (root) {
  l10n.config({ contents: root.dataset.l10n ?? '{}' });
  createRoot(root).render(<App />);
  connect((slices) => usePage.setState(slices));
  setInterval(() => usePage.setState({ now: Date.now() }), 1000);
}
