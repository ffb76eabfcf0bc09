import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import { terminalAgentOf } from '../agents';
import type { Outcome } from '../terminals/outcomes';
import { launchFolderOf } from '../workspaces/lookup';
import { doubtInWords } from './accountQuestion';
import { notInstalledMessage } from './executables';
import type { AccountDoubt, RestoreQuestion, Step } from './planRestore';
import { mayRunInWords } from './runningQuestion';

export function outcomeOf(step: Step): Outcome {
  switch (step.action) {
    case 'resume':
      return { kind: 'resumed' };
    case 'fresh':
      return { kind: 'fresh' };
    case 'reattach':
      return { kind: 'reattached' };
    case 'ask':
      return { kind: 'pending' };
    case 'elsewhere':
      return { kind: 'elsewhere', holder: step.holder };
    case 'skip':
      return step.cause === 'not-installed'
        ? {
            kind: 'failed',
            reason: notInstalledMessage(terminalAgentOf(step.agent)),
            missingAgent: step.agent,
          }
        : { kind: 'failed', reason: step.reason };
  }
}

export function outcomeOfDeclining(
  terminal: SavedTerminal,
  question: RestoreQuestion | AccountDoubt,
): Outcome {
  if (typeof question === 'object') return { kind: 'failed', reason: doubtInWords(question) };
  if (question === 'folder')
    return { kind: 'failed', reason: l10n.t('Its folder is gone: {0}', launchFolderOf(terminal)) };
  if (question === 'may-run') return { kind: 'failed', reason: mayRunInWords() };
  if (question === 'lost-conversation') return { kind: 'failed', reason: l10n.t('Its transcript is gone.') };
  return { kind: 'declined' };
}
