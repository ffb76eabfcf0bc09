import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { FORMAT_VERSION, Workspace } from '../../shared/model';
import { parseJson, tryParseJson } from '../system/json';

export type Document =
  | { readonly kind: 'current'; readonly workspace: Workspace }
  /** Written by a later release: shown if we can make sense of it, and never written. */
  | { readonly kind: 'newer'; readonly workspace?: Workspace }
  | { readonly kind: 'corrupt'; readonly reason: string };

const FromLaterRelease = z.object({ version: z.int().gt(FORMAT_VERSION) });

export function parseDocument(id: string, text: string): Document {
  if (text.trim() === '') return { kind: 'corrupt', reason: l10n.t('the file is empty') };
  const parsed = parseJson(Workspace, text);
  const workspace = parsed.ok && parsed.value.id === id ? parsed.value : undefined;
  if (tryParseJson(FromLaterRelease, text)) return { kind: 'newer', workspace };
  if (workspace) return { kind: 'current', workspace };
  return { kind: 'corrupt', reason: parsed.ok ? l10n.t('its id differs from its file name') : parsed.reason };
}
