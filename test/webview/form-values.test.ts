import assert from 'node:assert/strict';
import fc from 'fast-check';
import { validateForm, type FormEntries } from '../../src/shared/prompt-form';
import type { FormField, Question } from '../../src/shared/prompts';
import {
  validateAnswers,
  entryNames,
  secretNames,
  splitSecrets,
} from '../../src/webview/prompts/form-values';

/** The field's error, or else its value. */
function check(field: Partial<FormField>, entry?: FormEntries[string]): unknown {
  const whole: FormField = { name: 'f', type: 'text', label: 'F', required: true, options: [], ...field };
  const { values, errors } = validateForm([whole], entry === undefined ? {} : { [whole.name]: entry });
  return errors.get(whole.name) ?? values[whole.name];
}

describe('elicitation forms', () => {
  it('reject empty required fields and omit empty optional ones', () => {
    assert.equal(check({}, '  '), 'This is required.');
    assert.equal(check({ type: 'choices' }), 'This is required.');
    assert.equal(check({ type: 'number', required: false, min: 1 }, ''), undefined);
  });

  it('accept false, zero and initial values as answers', () => {
    assert.equal(check({ type: 'boolean' }), false);
    assert.equal(check({ type: 'integer', initial: 0 }), 0);
    assert.equal(check({ initial: 'x' }, ''), 'This is required.');
  });

  it('check numbers, lengths and counts', () => {
    assert.equal(check({ type: 'number' }, 'ten'), 'Enter a number.');
    assert.equal(check({ type: 'integer' }, '1.5'), 'Enter a whole number.');
    assert.equal(check({ min: 2 }, '😀'), 'Enter at least 2 characters.');
    assert.equal(check({ type: 'choices', max: 1 }, ['a', 'b']), 'Choose at most 1.');
  });

  it('accept exactly the numbers within bounds', () => {
    const small = fc.integer({ min: -5, max: 5 });
    const property = fc.property(small, small, small, (min, max, value) => {
      assert.equal(check({ type: 'integer', min, max }, `${value}`) === value, min <= value && value <= max);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('allow any field name', () => {
    assert.equal(check({ name: 'constructor', initial: 'x' }), 'x');
    assert.equal(check({ name: '__proto__' }, 'y'), 'y');
  });
});

describe('questions', () => {
  const open: Question = { id: 'a', header: '', text: '', options: [], allowsOther: true, secret: false };
  const secret: Question = { ...open, id: 'b', secret: true };
  const chosen = { [entryNames(open).chosen]: 'Yes' };
  const both = { ...chosen, [entryNames(secret).typed]: 'hunter2' };

  it('each need an answer', () => {
    assert.deepEqual([...validateAnswers([open, secret], chosen).errors.keys()], ['b']);
    assert.deepEqual(validateAnswers([open, secret], both).values, { a: 'Yes', b: 'hunter2' });
  });

  it('are saved without the secret ones', () => {
    assert.deepEqual(splitSecrets(both, secretNames([open, secret])).kept, chosen);
  });
});
