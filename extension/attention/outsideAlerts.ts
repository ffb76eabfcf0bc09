import * as l10n from '@vscode/l10n';
import type { AgentSettings } from '../agents/settings';
import { digestOf } from '../system/digest';
import { messageOf, type ReportError } from '../system/errors';
import type { Notifier } from '../system/notifier';
import { runLine } from '../system/runLine';
import type { Ui } from '../system/ui';
import { type Alert, type Subject, subjectOf } from './planAlerts';
import type { SeenStore } from './seenStore';
import { wordsFor } from './showAlert';

interface Parts {
  readonly notifier: Notifier;
  readonly settings: Pick<AgentSettings, 'systemAlerts' | 'alertCommand'>;
  readonly seenStore: Pick<SeenStore, 'claim' | 'forget'>;
  readonly userHome: string;
  readonly env: NodeJS.ProcessEnv;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** What the user's command reads. Its fields are a promise to scripts. */
interface AlertJson {
  readonly event: Alert['kind'];
  readonly message: string;
  readonly detail: string;
  readonly title: string;
  readonly workspace: string | null;
  readonly agent: string | null;
  readonly sessionId: string | null;
  readonly cwd: string | null;
  /** Absent for this machine. */
  readonly host: string | undefined;
  readonly focused: boolean;
  readonly at: string;
}

const COMMAND_MS = 30_000;

/** Takes an alert out of the editor: to the system's notifications, and to the user's own command. */
export class OutsideAlerts {
  constructor(private readonly parts: Parts) {}

  get canNotify(): boolean {
    return this.parts.notifier.desktop !== 'elsewhere' && this.parts.settings.systemAlerts() !== 'off';
  }

  get hasCommand(): boolean {
    return this.parts.settings.alertCommand() !== '';
  }

  /** Nobody asked for it, so a machine without notifications gets a line in the log and no more. */
  async notify(alert: Alert): Promise<void> {
    const { notifier, settings, reportError } = this.parts;
    const { headline, quote } = wordsFor(alert);
    await notifier
      .show({ title: headline, body: quote, withSound: settings.systemAlerts() === 'sound' })
      .catch(reportError);
  }

  /** A failure is told once, by any window, until that command has worked again. */
  async runCommand(alert: Alert, focused: boolean): Promise<void> {
    const { settings, seenStore, userHome, env, ui, reportError } = this.parts;
    const line = settings.alertCommand();
    const failure = `commandFailed ${digestOf(line, 16)}`;
    const input = `${JSON.stringify(jsonOf(alert, focused))}\n`;
    try {
      // Never in a project's folder, whose files a relative path would name.
      await runLine(line, { cwd: userHome, env, timeoutMs: COMMAND_MS, input });
    } catch (error) {
      const message = l10n.t('Your alert command failed. {0}', messageOf(error));
      reportError(new Error(message));
      const run = (): unknown => ui.open({ setting: 'aiWorkspace.notify.command' });
      if (await seenStore.claim(failure))
        ui.notify('warning', message, { title: l10n.t('Open Settings'), run });
      return;
    }
    await seenStore.forget(failure);
  }
}

function jsonOf(alert: Alert, focused: boolean): AlertJson {
  const about: Partial<Subject> & Pick<Subject, 'title'> =
    alert.kind === 'quota' ? { title: alert.account.label, agent: alert.account.agent } : subjectOf(alert);
  const { title, workspace, agent, sessionId, cwd, host } = about;
  const { message, quote } = wordsFor(alert);
  return {
    event: alert.kind,
    message,
    detail: quote,
    title,
    workspace: workspace ?? null,
    agent: agent ?? null,
    sessionId: sessionId ?? null,
    cwd: cwd ?? null,
    host,
    focused,
    at: new Date().toISOString(),
  };
}
