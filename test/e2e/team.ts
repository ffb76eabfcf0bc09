import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Editor } from '../support/editor/editor';
import type { StandInModel } from '../support/models/standIn';
import { type Product, savedWorkspace, dataFolderOf } from './product';

/** Has an agent begin a call to a team tool. The function that it returns waits for the answer. */
export async function beginCall(
  product: Product,
  name: string,
  model: StandInModel,
  tool: string,
  input = {},
) {
  const mark = randomUUID().slice(0, 8);
  await product.expectStatus(name, 'idle');
  await product.send(name, `call ${tool} ${JSON.stringify(input)}\n${mark}`);
  await model.received(mark);
  return async (timeoutMs = 60_000) => {
    const text = await model.resultOf(mark, timeoutMs);
    const json = /\{.*\}/s.exec(text)?.[0];
    return json ? JSON.parse(json) : text;
  };
}

export async function call(...args: Parameters<typeof beginCall>) {
  return (await beginCall(...args))();
}

/** A task that makes the stand-in model report. */
export function reporting(summary: string, outcome = 'succeeded'): string {
  return `call report_done ${JSON.stringify({ dispatch_id: '$ID', outcome, summary, files: ['cart.ts'] })}`;
}

/** The result that an orchestrator outside `wait` is sent. */
export async function resultMessage(model: StandInModel, id: string) {
  const { prompts } = await model.received(`not waiting: {"dispatch_id":"${id}"`);
  return JSON.parse(/\{"dispatch_id".*\}/.exec(prompts.at(-1))[0]);
}

export async function auditLog(editor: Editor, workspace: string) {
  const { id } = await savedWorkspace(editor, workspace);
  const text = await readFile(path.join(dataFolderOf(editor), 'orch', id, 'audit.log'), 'utf8');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const everythingSent = async (model: StandInModel, prompt: string) =>
  JSON.stringify((await model.received(prompt)).body);
