import type { App } from '../../../extension/app/createApp';
import type { Button, Openable, PickButton, PickItem, Ui } from '../../../extension/system/ui';

export interface Question {
  readonly kind: 'pick' | 'pickMany' | 'compose' | 'folder' | 'file' | 'input' | 'modal';
  readonly title: string;
  readonly detail?: string;
  readonly items?: readonly PickItem[];
  readonly buttons?: readonly PickButton[];
}

export interface Toast {
  readonly level: string;
  readonly message: string;
  readonly buttons: readonly Button[];
}

/** An item's label, a button's title, a path or typed text. Undefined is Escape, and a function answers when it is asked. */
type Answer = string | string[] | PickButton | undefined;
type Scripted = Answer | ((question: Question) => Answer | Promise<Answer>);

/** A user who gives the scripted answers in turn. A question that has none fails. */
export class FakeUi implements Ui {
  readonly language = 'en';
  readonly asked: Question[] = [];
  readonly toasts: Toast[] = [];
  readonly statuses: string[] = [];
  readonly inProgress: string[] = [];
  readonly opened: Openable[] = [];
  clipboard = '';
  /** Gets the buttons that name an action, and the requests for a page. */
  app?: Pick<App, 'actions' | 'pages'>;
  readonly #answers: Scripted[] = [];

  willAnswer(...answers: Scripted[]): void {
    this.#answers.push(...answers);
  }

  get unusedAnswers(): number {
    return this.#answers.length;
  }

  /** Presses a button of the latest toast that has it. */
  async press(title: string): Promise<void> {
    const button = this.toasts.flatMap(({ buttons }) => buttons).findLast((each) => each.title === title);
    if (!button) throw new Error(`No toast has the button "${title}": ${JSON.stringify(this.toasts)}`);
    await this.#press(button);
  }

  async pick(items, { title, buttons }, more) {
    const all = [...(await items), ...((await more) ?? [])];
    const answer = await this.#ask({ kind: 'pick', title, items: all, buttons });
    return typeof answer === 'string' ? named(all, 'label', answer) : void (await answer?.run());
  }

  async pickMany(items, { title, buttons }) {
    const all = await items;
    const answer = await this.#ask({ kind: 'pickMany', title, items: all, buttons });
    return Array.isArray(answer)
      ? answer.map((label) => named(all, 'label', label))
      : void (await answer?.run());
  }

  /** The answer is the text, which Enter sends, or the text and the start of a row's label. */
  async compose(items, { title, value }) {
    const answer = await this.#ask({ kind: 'compose', title, detail: value, items });
    if (answer === undefined) return undefined;
    const [text, start = ''] = [answer].flat();
    return {
      text,
      item: named(items, 'label', items.find(({ label }) => label.startsWith(start))?.label ?? start),
    };
  }

  async pickFolder(title, known, more?) {
    const items = [...known, ...((await more) ?? [])].map((label) => ({ label }));
    return this.#ask({ kind: 'folder', title, items });
  }

  pickFile(purpose, { title = purpose, startAt }) {
    return this.#ask({ kind: 'file', title, detail: startAt });
  }

  async input({ title, value, problemOf }) {
    const text = await this.#ask({ kind: 'input', title, detail: value });
    const problem = text === undefined ? undefined : problemOf?.(text);
    if (problem !== undefined) throw new Error(`The box refuses "${text}": ${problem}`);
    return text;
  }

  async choose(title, detail, buttons, dismissal?) {
    const items = Object.entries(buttons).map(([key, label]) => ({ key, label }));
    const label = await this.#ask({ kind: 'modal', title, detail, items });
    return label === undefined || label === dismissal ? undefined : named(items, 'label', label).key;
  }

  async confirm(title, detail, button) {
    return (await this.choose(title, detail, { yes: button })) === 'yes';
  }

  async inform(title, detail, ...buttons) {
    const pressed = await this.#ask({ kind: 'modal', title, detail });
    if (pressed !== undefined) await this.#press(named(buttons, 'title', pressed));
  }

  notify(level, message, ...buttons) {
    this.toasts.push({ level, message, buttons });
  }

  status(message) {
    this.statuses.push(message);
  }

  progress(title, work) {
    this.inProgress.push(title);
    return work().finally(() => this.inProgress.splice(this.inProgress.indexOf(title), 1));
  }

  /** Presses Cancel on the latest progress that has it. */
  stop = () => {};

  stoppable(work) {
    const stopping = new AbortController();
    this.stop = () => stopping.abort();
    return work(stopping.signal, (step: string) => this.statuses.push(step));
  }

  async open(what) {
    this.opened.push(what);
    if ('page' in what) await this.app?.pages.open(what);
  }

  async copy(text) {
    this.clipboard = text;
  }

  async #ask(question: Question) {
    this.asked.push(question);
    if (this.#answers.length === 0) throw new Error(`Nobody answers: ${JSON.stringify(question)}`);
    const answer = this.#answers.shift();
    return typeof answer === 'function' ? answer(question) : answer;
  }

  async #press(button: Button): Promise<void> {
    await ('run' in button ? button.run() : this.app.actions.click(button.action, button.target));
  }
}

function named(items, key: string, wanted: string) {
  const item = items.find((each) => each[key] === wanted);
  if (!item) throw new Error(`"${wanted}" is not among ${JSON.stringify(items.map((each) => each[key]))}`);
  return item;
}
