import * as l10n from '@vscode/l10n';
import type * as vscode from 'vscode';
import type * as z from 'zod';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { parseValue } from '../system/json';
import { notifyFailure } from './notify';

export function onIntent<Intent>(
  webview: vscode.Webview,
  schema: z.ZodType<Intent>,
  handle: (intent: Intent) => Promise<void> | void,
  reportError: ReportError,
): Disposable {
  return webview.onDidReceiveMessage(async (message: unknown) => {
    try {
      const intent = parseValue(schema, message);
      if (!intent.ok) throw new Error(l10n.t('That could not be done. {0}', intent.reason));
      await handle(intent.value);
    } catch (error) {
      reportError(error);
      notifyFailure(error);
    }
  });
}
