import * as z from 'zod';
import { isFile, readText } from '../../system/files';
import type { AgentHome, Scan, SessionChoice, StoredConversation } from '../agent';
import type { HomeParts } from '../descriptor';
import { findInput } from '../inputs';
import { Reports } from '../reporting/reports';
import { pointerTo } from './elsewhere';
import { findSessionFiles } from './sessionFiles';
import { readStoredConversation } from './storedConversation';

const Blocks = z.array(z.object({ text: z.string().catch('') }));
const Input = z
  .object({ message: z.object({ role: z.literal('user'), content: z.union([z.string(), Blocks]) }) })
  .transform(({ message: { content } }) =>
    typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'),
  );

/** Pi holds no lock and overwrites its command line, so only our plugin can prove what a process shows. */
export class PiHome implements AgentHome {
  readonly #reports: Reports;

  constructor(
    private readonly folder: string,
    private readonly parts: HomeParts,
  ) {
    this.#reports = new Reports({ agent: 'pi', folder }, parts);
  }

  scan(): Promise<Scan> {
    return this.#reports.scan();
  }

  listChoices(): Promise<SessionChoice[]> {
    return Promise.resolve(this.#reports.listChoices());
  }

  async findConversation(sessionId: string): Promise<StoredConversation | undefined> {
    const file = await this.#fileOf(sessionId);
    return file === undefined ? undefined : readStoredConversation(file);
  }

  async findInput(sessionId: string, marker: string, since: number): Promise<string | undefined> {
    return findInput(await this.#fileOf(sessionId), Input, marker, since);
  }

  async #fileOf(sessionId: string): Promise<string | undefined> {
    const elsewhere = await readText(pointerTo(this.parts.reportsFolder, sessionId));
    if (elsewhere !== undefined && (await isFile(elsewhere))) return elsewhere;
    return (await findSessionFiles(this.folder, sessionId))[0];
  }
}
