import assert from 'node:assert/strict';
import { formValues, questionValues } from '../../src/cli/flags/prompt-answers';
import type { FormField, Question } from '../../src/shared/prompts';

describe('answers that are typed in a terminal', () => {
  it('go to the questions in order', () => {
    const options = [{ label: 'Red', description: '' }];
    const closed: Question = {
      id: 'a',
      header: 'Colour',
      text: '',
      options,
      allowsOther: false,
      secret: false,
    };
    const questions = [closed, { ...closed, id: 'b', allowsOther: true }];
    assert.deepEqual(questionValues(questions, ['red', 'Teal']), { a: 'Red', b: 'Teal' });
    assert.throws(() => questionValues(questions, ['Teal', 'Red']), /“Colour” must be one of: Red/);
    assert.throws(() => questionValues(questions, ['Red']), /2 questions, and got 1 answer/);
    assert.throws(() => questionValues(questions, ['Red', ' ']), /is empty/);
  });

  it('fill in a form by name, with the form’s own checks', () => {
    const field = (name: string, type: FormField['type'], more = {}): FormField => ({
      name,
      type,
      label: name,
      required: false,
      options: [],
      ...more,
    });
    const options = ['x', 'y'].map((value) => ({ value, label: value }));
    const fields = [
      field('n', 'integer', { required: true, max: 9 }),
      field('ok', 'boolean'),
      field('tags', 'choices', { options }),
      field('note', 'text'),
    ];
    const typed = ['n=2', 'ok=TRUE', 'tags=x', 'tags=y', 'note=a=b'];
    assert.deepEqual(formValues(fields, typed), { n: 2, ok: true, tags: ['x', 'y'], note: 'a=b' });
    assert.throws(() => formValues(fields, []), /n: This is required/);
    assert.throws(() => formValues(fields, ['n=10']), /n: Enter at most 9/);
    assert.throws(() => formValues(fields, ['n=1', 'tags=z']), /tags must be one of: x, y/);
    assert.throws(() => formValues(fields, ['2']), /NAME=VALUE/);
  });
});
