// What Codex 0.177.3 needs in order to open at its prompt, with no dialog in the way.
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { commandLineOf } from './processes';

export async function prepareCodex(home: string, modelUrl: string, daemon: boolean): Promise<void> {
  const config = `model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false
suppress_unstable_features_warning = true

[model_providers.stand-in]
name = "Stand-in"
base_url = "${modelUrl}/v1"
wire_api = "responses"

[features]
daemon_auto_start = ${daemon}
daemon_updates = false
default_mode_request_user_input = true # or questions work only in Plan mode
apps = false
plugins = false

[analytics]
enabled = false

[tui]
show_tooltips = false
`;
  await mkdir(home, { recursive: true });
  await writeFile(path.join(home, 'config.toml'), config);
}

export async function trustInCodex(home: string, project: string): Promise<void> {
  const key = JSON.stringify(project); // TOML quotes strings as JSON does
  await appendFile(path.join(home, 'config.toml'), `\n[projects.${key}]\ntrust_level = "trusted"\n`);
}

/** The daemon and its updater, if they are running. Both outlive the terminal that started them. */
export async function codexDaemonPids(home: string): Promise<number[]> {
  const pids: number[] = [];
  for (const name of ['daemon-updater.pid', 'daemon.pid']) {
    const record = await readFile(path.join(home, 'app-server-daemon', name), 'utf8').catch(() => '');
    const pid = Number(/"pid":\s*(\d+)/.exec(record)?.[1]);
    // The file may be stale and its pid reused. The real ones run from a copy of Codex inside the home.
    if (pid && (await commandLineOf(pid)).includes(home)) pids.push(pid);
  }
  return pids;
}
