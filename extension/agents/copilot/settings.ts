import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../../system/files';
import { asFields, asText } from '../fields';
import { EXTENSIONS } from './variables';

/** What a launch must know of the user's `settings.json`. */
export interface Settings {
  /** They have turned on the feature that runs extensions. */
  readonly hasExtensions: boolean;
  readonly isExperimental: boolean;
  /** No extension runs, even with the feature. */
  readonly forbidsExtensions: boolean;
  /** A new session starts with more than manual approval. */
  readonly allowsMore: boolean;
}

export async function readSettings(homeFolder: string): Promise<Settings> {
  const fields = asFields(parse((await readText(join(homeFolder, 'settings.json'))) ?? ''));
  return {
    hasExtensions: asFields(fields.enabledFeatureFlags)[EXTENSIONS] === true,
    isExperimental: fields.experimental === true,
    forbidsExtensions: asFields(fields.extensions).mode === 'disabled',
    allowsMore: (asText(fields.defaultPermissionMode) ?? 'manual') !== 'manual',
  };
}
