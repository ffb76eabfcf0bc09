import { stat } from 'node:fs/promises';
import type { Dated } from '../../../shared/model';
import { unlessMissing } from '../../system/errors';
import { readText } from '../../system/files';
import type { AgentHome, Scan, SessionChoice, StoredConversation } from '../agent';
import type { HomeParts } from '../descriptor';
import { asFields, asText } from '../fields';
import { Reports } from '../reporting/reports';
import { type Message, readMessages } from './messages';
import { databaseIn, pickedAgentFile } from './paths';
import { readSession } from './sessions';

/** The clock may have been set since a message was sent. */
const SLACK_MS = 10 * 60_000;

/** opencode holds nothing that names a session, so only our plugin can prove what a process shows. */
export class OpencodeHome implements AgentHome {
  readonly #reports: Reports;
  readonly #file: string;

  constructor(
    folder: string,
    private readonly parts: HomeParts,
  ) {
    this.#reports = new Reports({ agent: 'opencode', folder }, parts);
    this.#file = databaseIn(folder);
  }

  scan(): Promise<Scan> {
    return this.#reports.scan();
  }

  listChoices(): Promise<SessionChoice[]> {
    return Promise.resolve(this.#reports.listChoices());
  }

  async findConversation(sessionId: string): Promise<StoredConversation | undefined> {
    const session = await readSession(this.#file, sessionId);
    if (!session) return undefined;
    const { at = 0, data } = (await this.#lastPrompt(sessionId)) ?? {};
    const dated = (value: string | undefined): Dated | undefined => (value ? { value, at } : undefined);
    const { providerID, modelID } = asFields(data?.model);
    const model = typeof providerID === 'string' && typeof modelID === 'string' && `${providerID}/${modelID}`;
    const picked = await this.#pickedAgent(sessionId);
    return {
      choices: {
        agent: dated(asText(data?.agent)),
        picked: picked && picked.at >= at ? picked : undefined,
        model: dated(model || undefined),
      },
      // It works in the recorded folder, wherever it is started.
      folder: session.directory ? { value: session.directory, at: Date.now() } : undefined,
    };
  }

  async findInput(sessionId: string, marker: string, since: number): Promise<string | undefined> {
    if (!(await readSession(this.#file, sessionId))) return undefined;
    for await (const { at, isAssistant, parts } of readMessages(this.#file, sessionId, { backwards: true })) {
      if (at < since - SLACK_MS) break;
      const texts = isAssistant ? [] : parts.map(({ data }) => asText(data?.text));
      const found = texts.find((text) => text?.includes(marker));
      if (found !== undefined) return found;
    }
    return undefined;
  }

  async #lastPrompt(sessionId: string): Promise<Message | undefined> {
    for await (const message of readMessages(this.#file, sessionId, { backwards: true, withoutParts: true }))
      if (message.data?.role === 'user') return message;
    return undefined;
  }

  async #pickedAgent(sessionId: string): Promise<Dated | undefined> {
    const file = pickedAgentFile(this.parts.reportsFolder, sessionId);
    const [value, stats] = [await readText(file), await unlessMissing(stat(file))];
    return value && stats ? { value, at: stats.mtimeMs } : undefined;
  }
}
