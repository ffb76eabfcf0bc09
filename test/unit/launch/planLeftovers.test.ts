import { expect, it } from 'vitest';
import { planLeftovers, type StrayTab } from '../../../extension/terminals/planLeftovers';

const tab = (name: string, fields: Partial<StrayTab> = {}): StrayTab => ({
  name,
  arrival: 'at-startup',
  used: false,
  ...fields,
});
const used = { used: true };
const lost = ['api', 'web'].map((name) => ({ id: name, name }));

interface Case {
  readonly title: string;
  readonly strays: StrayTab[];
  readonly opening?: string[];
  readonly hadOthers?: boolean;
  readonly close?: string[];
  readonly offer?: string[];
}

it.each<Case>([
  { title: 'closes blank namesakes', strays: [tab('api'), tab('web'), tab('own')], close: ['api', 'web'] },
  {
    title: 'only offers a used namesake',
    strays: [tab('api', used), tab('web')],
    close: ['web'],
    offer: ['api'],
  },
  {
    title: 'leaves the namesake of a terminal that stays closed',
    strays: [tab('api'), tab('web')],
    opening: ['web'],
    close: ['web'],
  },
  {
    title: 'closes one namesake for each terminal',
    strays: [tab('api'), tab('api'), tab('web')],
    close: ['api', 'web'],
  },
  {
    title: 'knows a namesake that is revived late',
    strays: [tab('api', { arrival: 'soon-after' })],
    close: ['api'],
  },
  { title: 'leaves a namesake that the user opened', strays: [tab('api', { arrival: 'later' })] },
  {
    title: 'closes unnamed shells that the record accounts for',
    strays: [tab('sh'), tab('zsh')],
    close: ['sh', 'zsh'],
  },
  {
    title: 'closes no more shells than are opening',
    strays: [tab('sh'), tab('zsh')],
    opening: ['api'],
    close: ['sh'],
  },
  { title: 'only offers a used shell', strays: [tab('sh', used), tab('zsh')], close: ['zsh'], offer: ['sh'] },
  {
    title: 'only offers when there are more shells than were lost',
    strays: [tab('sh'), tab('zsh'), tab('fish')],
    offer: ['sh', 'zsh', 'fish'],
  },
  {
    title: 'only offers when the dead window had other terminals',
    strays: [tab('sh')],
    hadOthers: true,
    offer: ['sh'],
  },
  { title: 'leaves a shell that came after start-up', strays: [tab('sh', { arrival: 'soon-after' })] },
  {
    title: 'leaves everything when no lost terminal opens',
    strays: [tab('api'), tab('sh')],
    opening: ['new'],
  },
])('$title', ({ strays, opening = ['api', 'web'], hadOthers = false, close = [], offer = [] }) => {
  const plan = planLeftovers(strays, { lost, hadOthers }, opening);
  expect(plan).toMatchObject({
    close: close.map((name) => ({ name })),
    offer: offer.map((name) => ({ name })),
  });
});
