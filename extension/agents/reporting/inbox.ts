import * as l10n from '@vscode/l10n';
import type { TerminalAgent } from '../descriptor';
import { openMailbox } from './letters';

/** The inbox of every agent that runs a plugin of ours. */
export const mailbox: NonNullable<TerminalAgent['inbox']> = {
  needs: 'extras',
  open: openMailbox,
  whyNotTaken: () => l10n.t('The agent did not take it. Restart it.'),
};
