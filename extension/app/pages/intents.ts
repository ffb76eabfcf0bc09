import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import type { ReportError } from '../../system/errors';
import type { Disposable } from '../../system/events';
import { parseValue } from '../../system/json';
import { notifyFailure, type Ui } from '../../system/ui';
import type { ActionTable } from '../actionTable';
import type { Frame } from '../ports';

export interface PageParts {
  readonly actions: ActionTable;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Parses what a page sends, and shows whatever goes wrong with it. */
export function onIntent<Intent>(
  frame: Frame,
  schema: z.ZodType<Intent>,
  handle: (intent: Intent) => unknown,
  { ui, reportError }: PageParts,
): Disposable {
  async function receive(message: unknown): Promise<void> {
    try {
      const intent = parseValue(schema, message);
      if (!intent.ok) throw new Error(l10n.t('That could not be done. {0}', intent.reason));
      await handle(intent.value);
    } catch (error) {
      reportError(error);
      notifyFailure(ui, error);
    }
  }
  return frame.onDidReceive((message) => void receive(message));
}
