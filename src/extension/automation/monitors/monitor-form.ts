import type { Services } from '../../../services/create-services';
import { firstLine } from '../../../shared/format';
import { defaultInstruction, describeSource } from '../../../shared/monitor-sources';
import { DELIVERY_MODES, type Monitor, type MonitorConfig } from '../../../shared/monitors';
import type { ChatViews } from '../../chat/chat-views';
import { fieldFactory, nestFields, required, Wizard, type WizardField } from '../../ui/wizard';
import { SourceQuestions } from './source-questions';
import { TargetQuestions } from './target-questions';

const MAX_NAME_CHARS = 60;
const MODES: Readonly<Record<MonitorConfig['mode'], string>> = {
  auto: 'At once, also into a running turn',
  start: 'In a turn of its own',
  steer: 'Only into a running turn',
};

type Saved = Promise<Monitor | undefined>;

/** Asks for what has no sensible default, then lists all settings for review. Undefined if the user cancels. */
export async function addMonitor(services: Services, chats: ChatViews): Saved {
  const ask = new Wizard('Add Monitor');
  const folder = await ask.folder('A monitor');
  if (!folder) return undefined;
  const source = await new SourceQuestions(ask, services.agmsg).source();
  const target = source && (await new TargetQuestions(ask, services, chats, folder, source).target());
  if (!source || !target) return undefined;
  const instruction = await askInstruction(ask, target.kind === 'work' ? '' : defaultInstruction(source));
  if (instruction === undefined) return undefined;

  const name = firstLine(describeSource(source), MAX_NAME_CHARS);
  // Editor events wait for the running turn to end, since that turn may be fixing the problem.
  const mode = source.kind === 'editor' ? 'start' : 'auto';
  return review(ask, services, chats, { name, folder, source, target, instruction, mode });
}

export function editMonitor(services: Services, chats: ChatViews, monitor: Monitor): Saved {
  return review(new Wizard('Edit Monitor'), services, chats, monitor, monitor.id);
}

function review(
  ask: Wizard,
  services: Services,
  chats: ChatViews,
  initial: MonitorConfig,
  id?: string,
): Saved {
  const sources = new SourceQuestions(ask, services.agmsg);
  const targets = new TargetQuestions(ask, services, chats, initial.folder, initial.source);

  function fieldsOf(draft: MonitorConfig): WizardField<MonitorConfig>[] {
    const nameQuestion = {
      prompt: 'What should it be called?',
      value: draft.name,
      validate: required('A monitor needs a name.'),
    };
    const field = fieldFactory(draft);
    return [
      field('name', { icon: 'tag', name: 'Name', value: draft.name }, () => ask.text(nameQuestion)),
      ...nestFields(sources.fields(draft.source), (source) => ({ ...draft, source })),
      field('instruction', { icon: 'note', name: 'Instruction', value: draft.instruction }, () =>
        askInstruction(ask, draft.instruction),
      ),
      ...nestFields(targets.fields(draft.target), (target) => ({ ...draft, target })),
      ...(draft.target.kind === 'work' ? [] : [modeField(ask, draft)]),
    ];
  }
  return ask.review(initial, fieldsOf, (draft) => services.monitors.save(draft, id), id === undefined);
}

function modeField(ask: Wizard, draft: MonitorConfig): WizardField<MonitorConfig> {
  const choices = DELIVERY_MODES.map((mode) => ({
    label: MODES[mode],
    description: mode,
    choose: () => ({ ...draft, mode }),
  }));
  return {
    icon: 'clockface',
    name: 'Timing',
    value: MODES[draft.mode],
    change: () => ask.pick('When should an event reach Codex?', choices),
  };
}

function askInstruction(ask: Wizard, value: string): Promise<string | undefined> {
  return ask.multiline({
    prompt: 'What should Codex do with an event? The event itself goes along as untrusted data.',
    placeHolder: 'Instruction',
    value,
    validate: required('Say what Codex should do.'),
  });
}
