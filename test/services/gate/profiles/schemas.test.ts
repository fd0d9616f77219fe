import assert from 'node:assert/strict';
import { z } from 'zod';
import profileSchema from '../../../../schemas/profile.json';
import templateSchema from '../../../../schemas/template.json';
import { loadProfile, loadTemplate } from '../../../../src/services/gate/profiles';
import { CHECK_OPTIONS, PROFILE_OPTIONS } from '../../../../src/services/gate/profiles/profile';
import { REPORT_FORMATS } from '../../../../src/services/gate/profiles/profile-types';
import { TASK_OPTIONS } from '../../../../src/services/gate/profiles/template';
import { saved } from './fixture';

const VALUES = [
  ...[undefined, null, true, false, 0, 1.5, 86_401, '', 'first', '$tsc', '../first'],
  ...[[], ['first'], ['$tsc'], [1], {}, { CI: '1' }, { CI: 1 }, { 'A=B': '1' }],
  ...[
    { format: 'tap', path: 'r' },
    { format: 'xml', path: 'r' },
  ],
];

/** Tries each value for each option. A schema cannot know which ids there are. */
async function disagreements(
  schema: object,
  load: (path: string) => Promise<unknown>,
  options: readonly string[],
  fileWith: (option: object) => object,
) {
  const validator = z.fromJSONSchema(schema);
  const found: string[] = [];
  for (const option of options.flatMap((name) => VALUES.map((value) => ({ [name]: value })))) {
    const text = JSON.stringify(fileWith(option));
    const fault = await load(saved(text)).then(() => '', String);
    if (/has that id|have the id/.test(fault)) continue;
    if (validator.safeParse(JSON.parse(text)).success !== (fault === '')) found.push(`${text} ${fault}`);
  }
  return found;
}

describe('the schemas for the editor', () => {
  const first = { id: 'first', command: ['x'] };

  it('offer the options that the loader knows', () => {
    assert.deepEqual(Object.keys(profileSchema.properties), PROFILE_OPTIONS);
    assert.deepEqual(Object.keys(profileSchema.properties.checks.items.properties), CHECK_OPTIONS);
    assert.deepEqual(Object.keys(templateSchema.properties.tasks.items.properties), TASK_OPTIONS);
  });

  it('offer the report formats that have a parser', () => {
    const { report } = profileSchema.properties.checks.items.properties;
    assert.deepEqual(report.properties.format.enum, REPORT_FORMATS);
  });

  it('validate a profile as the loader does', async () => {
    const atTheTop = (option: object) => ({ checks: [first], ...option });
    const inACheck = (option: object) => ({ checks: [{ ...first, ...option }] });
    assert.deepEqual(await disagreements(profileSchema, loadProfile, PROFILE_OPTIONS, atTheTop), []);
    const options = CHECK_OPTIONS.filter((name) => name !== 'depends_on');
    assert.deepEqual(await disagreements(profileSchema, loadProfile, options, inACheck), []);
    const inTheSecond = (option: object) => ({ checks: [first, { ...first, id: 'b', ...option }] });
    assert.deepEqual(await disagreements(profileSchema, loadProfile, ['depends_on'], inTheSecond), []);
  });

  it('validate a template as the loader does', async () => {
    const inATask = (option: object) => ({ tasks: [{ id: 'first' }, { id: 'b', ...option }] });
    assert.deepEqual(await disagreements(templateSchema, loadTemplate, TASK_OPTIONS, inATask), []);
  });
});
