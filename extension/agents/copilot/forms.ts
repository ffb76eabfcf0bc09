// What `ask_user` asks: a message and a form. Our plugin uses this too.
import type { Question } from '../../../shared/attention';
import { asFields, asList, asText, type Fields } from '../fields';

export interface FormField {
  readonly name: string;
  readonly type: unknown;
  /** Its title and description. */
  readonly text: string;
  readonly options: readonly { readonly label: string; readonly value: unknown }[];
}

export interface Form {
  readonly message: string;
  readonly fields: readonly FormField[];
}

/** Earlier versions ask one question, with choices. */
export function formIn(input: unknown): Form {
  const { message, requestedSchema, question, choices } = asFields(input);
  const properties =
    question === undefined
      ? asFields(requestedSchema).properties
      : { answer: { type: 'string', enum: choices } };
  const fields = Object.entries(asFields(properties)).map(([name, given], _, all): FormField => {
    const field = asFields(given);
    const text = [asText(field.title), asText(field.description)].filter(Boolean).join(': ');
    return { name, type: field.type, text: text || (all.length > 1 ? name : ''), options: optionsOf(field) };
  });
  return { message: asText(message ?? question) ?? '', fields };
}

function optionsOf(field: Fields): FormField['options'] {
  if (field.type === 'boolean') return [true, false].map((value) => ({ label: String(value), value }));
  const { enumNames, enum: values, oneOf, anyOf } = field.type === 'array' ? asFields(field.items) : field;
  return [
    ...asList(oneOf ?? anyOf)
      .map(asFields)
      .map(({ title, const: value }) => ({ label: asText(title) ?? String(value), value })),
    ...asList(values).map((value, at) => ({ label: asText(asList(enumNames)[at]) ?? String(value), value })),
  ];
}

export function questionsOf({ message, fields }: Form): Question[] {
  if (fields.length === 0) return [{ text: message, options: [], multiple: false }];
  return fields.map(({ text, type, options }, at) => ({
    text: [at === 0 ? message : '', text].filter(Boolean).join('\n\n'),
    options: options.map(({ label }) => ({ label })),
    multiple: type === 'array',
  }));
}

/** Words that are none of a field's options go to the model as they were typed. */
export function contentOf({ fields }: Form, answers: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(fields.map((field, at) => [field.name, valueOf(field, answers[at] ?? '')]));
}

function valueOf({ type, options }: FormField, answer: string): unknown {
  if (type === 'number' || type === 'integer')
    return Number.isFinite(Number(answer)) ? Number(answer) : answer;
  if (type !== 'array') return options.find(({ label }) => label === answer)?.value ?? answer;
  // Several choices come joined by commas, which a label may have too.
  let rest = `, ${answer}, `;
  const chosen = options.filter(({ label }) => rest !== (rest = rest.replace(`, ${label}, `, ', ')));
  return [...chosen.map(({ value }) => value), ...(rest.length > 4 ? [rest.slice(2, -2)] : [])];
}
