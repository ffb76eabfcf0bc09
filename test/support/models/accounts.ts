// Makes an agent's config folder an account of its own, which the stand-in models tell by its bearer token.
import { readFile, writeFile } from 'node:fs/promises';
import type { IncomingHttpHeaders } from 'node:http';
import path from 'node:path';
import { readJson, writeJson } from '../machine/jsonFile';

const TOKEN = 'sk-ant-oat01-stand-in-';

/** Claude then runs on a subscription, in place of the machine's API key. Undefined goes back to the key. */
export async function subscribeClaude(configFolder: string, account: string | undefined): Promise<void> {
  const file = path.join(configFolder, 'settings.json');
  const env = account && { CLAUDE_CODE_OAUTH_TOKEN: TOKEN + account, ANTHROPIC_API_KEY: '' };
  await writeJson(file, { ...(await readJson<object>(file)), env });
}

/** Codex takes quota headers without this. It is for telling two homes apart. */
export async function subscribeCodex(home: string, account: string): Promise<void> {
  const file = path.join(home, 'config.toml');
  const header = `http_headers = { Authorization = "Bearer ${TOKEN}${account}" }\n`;
  await writeFile(file, (await readFile(file, 'utf8')).replace(/^(?=wire_api)/m, header));
}

export function accountIn({ authorization = '' }: IncomingHttpHeaders): string | undefined {
  return authorization.split(TOKEN).at(1);
}
