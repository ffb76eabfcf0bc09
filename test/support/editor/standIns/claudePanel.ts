// Stands in for Claude Code's editor extension: a tab, and behind it the real CLI as that extension runs it.
import { spawn } from 'node:child_process';
import * as vscode from 'vscode';

export function activate(): void {
  const panels = new Map<string, vscode.WebviewPanel>();
  vscode.commands.registerCommand('claude-vscode.primaryEditor.open', (id: string) => {
    const known = panels.get(id);
    if (known) return known.reveal();
    const panel = vscode.window.createWebviewPanel('claudeVSCodePanel', 'Claude Code', vscode.ViewColumn.One);
    const formats = ['--input-format=stream-json', '--output-format=stream-json', '--verbose'];
    const agent = spawn('claude', ['--print', ...formats, `--session-id=${id}`], {
      cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
      env: { ...process.env, CLAUDE_CODE_ENTRYPOINT: 'claude-vscode' },
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    agent.stdin.write(
      `${JSON.stringify({ type: 'user', message: { role: 'user', content: 'in the panel' } })}\n`,
    );
    panel.onDidDispose(() => agent.kill());
    panels.set(id, panel);
  });
}
