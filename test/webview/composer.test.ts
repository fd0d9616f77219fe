import assert from 'node:assert/strict';
import { MAX_MESSAGE_CHARS, type PendingMessage } from '../../src/shared/conversation';
import type { ToWebview } from '../../src/shared/messages';
import type { Patch } from '../../src/shared/patches';
import type { Model, Setup } from '../../src/shared/setup';
import { INITIAL_STATE, reduceViewState, type ViewState } from '../../src/webview/host/state';
import { effortChoices, modelChoices, withModel } from '../../src/webview/composer/picker-options';
import { groupPending } from '../../src/webview/composer/pending-messages';
import {
  editRecalled,
  startRecall,
  stepRecall,
  textSetAside,
  textToStore,
} from '../../src/webview/composer/recall';
import { type KeyPress, messageLengthError, sendModeForKey } from '../../src/webview/controls/sending';

describe('sending', () => {
  const enter: KeyPress = {
    key: 'Enter',
    keyCode: 13,
    isComposing: false,
    shiftKey: false,
    altKey: false,
    ctrlKey: false,
    metaKey: false,
  };
  const modeWith = (change: Partial<KeyPress>) => sendModeForKey({ ...enter, ...change });

  it('queues on Enter and steers with Ctrl or Cmd', () => {
    assert.deepEqual([{}, { ctrlKey: true }, { metaKey: true }].map(modeWith), ['queue', 'steer', 'steer']);
  });

  it('leaves Shift+Enter and the IME alone', () => {
    for (const press of [{ shiftKey: true }, { isComposing: true }, { keyCode: 229 }, { key: 'a' }]) {
      assert.equal(modeWith(press), undefined);
    }
  });

  it('counts attachments towards the limit', () => {
    const text = 'x'.repeat(MAX_MESSAGE_CHARS);
    assert.equal(messageLengthError(text, []), undefined);
    assert.match(
      messageLengthError(text, [{ kind: 'file', id: 'a', path: '/a' }]) ?? '',
      /too long.*1,000,000/,
    );
  });
});

describe('pending messages', () => {
  function outgoingOf(states: PendingMessage['state'][], turnRuns: boolean): string[] {
    const pending = states.map((state, index): PendingMessage => {
      return { id: `${index}`, text: '', attachments: [], mode: 'queue', state };
    });
    const { outgoing, queue } = groupPending(pending, turnRuns);
    assert.deepEqual(new Set([...outgoing, ...queue]), new Set(pending));
    return outgoing.map(({ id }) => id);
  }

  it('join the transcript when they are being sent or are next to go', () => {
    assert.deepEqual(outgoingOf(['failed', 'queued', 'queued'], false), ['1']);
    assert.deepEqual(outgoingOf(['queued', 'sending'], true), ['1']);
  });

  it('stay in the queue while a turn is running or starting', () => {
    assert.deepEqual(outgoingOf(['queued', 'paused'], true), []);
    assert.deepEqual(outgoingOf(['sending', 'queued'], false), ['0']);
  });
});

describe('pickers', () => {
  const model = (id: string, ...efforts: string[]): Model => ({
    id,
    name: id,
    description: '',
    efforts: efforts.map((id) => ({ id, description: '' })),
    defaultEffort: efforts[0],
  });
  const setup: Setup = {
    ready: true,
    banners: [],
    models: [model('big', 'low', 'high'), model('small', 'low')],
  };
  const access = 'workspace';

  it('offer the configured model even if the catalog lacks it', () => {
    const { choices, value } = modelChoices({ access }, { ...setup, defaultModel: 'local' });
    assert.deepEqual([value, choices.map(({ id }) => id)], ['local', ['local', 'big', 'small']]);
  });

  it('show the effort that the turn would use', () => {
    assert.equal(effortChoices({ access, model: 'big' }, setup).value, 'low');
    assert.equal(effortChoices({ access, model: 'big' }, { ...setup, defaultEffort: 'high' }).value, 'high');
  });

  it('drop an effort only if the new model lacks it', () => {
    assert.deepEqual(withModel({ access, effort: 'high' }, 'small', setup), { access, model: 'small' });
    assert.equal(withModel({ access, effort: 'low' }, 'small', setup).effort, 'low');
  });

  it('do not leave a model with a configured effort that it lacks', () => {
    assert.equal(withModel({ access }, 'small', { ...setup, defaultEffort: 'high' }).effort, 'low');
  });
});

function show(id: string, draft: string): ToWebview {
  const state = {
    id,
    title: '',
    folder: '/p',
    loading: false,
    activity: 'idle',
    settings: { access: 'workspace' },
    prompts: [],
    pending: [],
    attachments: [],
    archived: false,
  } as const;
  return { type: 'show', draft, conversation: { state, turns: [], hasEarlier: false } };
}
const shown = reduceViewState(INITIAL_STATE, show('a', 'first'));

describe('the draft', () => {
  it('is left alone when the same conversation is shown again', () => {
    assert.equal(reduceViewState(shown, show('a', 'stale')).draft, shown.draft);
  });

  it('is a new object for another conversation, even with the same text', () => {
    assert.notEqual(reduceViewState(shown, show('b', 'first')).draft, shown.draft);
  });
});

describe('recall', () => {
  it('stops at both ends, and stores all that was typed', () => {
    const oldest = stepRecall(startRecall('draft', ['new', 'old']), 5);
    assert.deepEqual([oldest.texts[oldest.index], textToStore(oldest)], ['old', 'draft']);
    const back = stepRecall(editRecalled(oldest, 'older'), -5);
    assert.deepEqual([back.texts[back.index], textToStore(back)], ['draft', 'draft\n\nolder']);
    assert.equal(textToStore(stepRecall(startRecall('', ['new']), 1)), 'new');
  });

  it('sets aside the draft and each edit that is not in the box @long', () => {
    const edited = editRecalled(stepRecall(startRecall('draft', ['new', 'old']), 1), 'newer');
    const setAside = [-1, 0, 1].map((step) => textSetAside(stepRecall(edited, step)));
    assert.deepEqual(setAside, ['newer', 'draft', 'draft\n\nnewer']);
  });
});

describe('an error', () => {
  const patched = (state: ViewState, ...patches: Patch[]) =>
    reduceViewState(state, { type: 'patches', patches });
  const failed = (state: ViewState) => reduceViewState(state, { type: 'error', message: 'No.' });
  const started: Patch = { op: 'turnStarted', turn: { id: 't', status: 'running', items: [] } };
  const ended: Patch = { op: 'turnEnded', turnId: 't', outcome: { status: 'completed' } };
  const message: PendingMessage = { id: 'm', text: 'Hi', attachments: [], mode: 'queue', state: 'queued' };
  const sent: Patch = { op: 'state', state: { ...shown.conversation!.state, pending: [message] } };

  it('goes when the turn ends, the user sends a message or a retry starts', () => {
    assert.equal(patched(failed(patched(shown, started)), ended).error, undefined);
    assert.equal(patched(failed(patched(shown, started)), sent).error, undefined);
    assert.equal(patched(failed(shown), started).error, undefined);
  });

  it('stays while the turn works, and when a message that was on its way starts one', () => {
    const item = { kind: 'reply', id: 'r', text: 'Hi', status: 'running' } as const;
    assert.ok(patched(failed(patched(shown, started)), { op: 'item', turnId: 't', item }).error);
    assert.ok(patched(failed(patched(shown, sent)), started).error);
  });
});
