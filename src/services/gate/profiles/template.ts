import { findNodeAtLocation } from 'jsonc-parser';
import * as z from 'zod';
import type { PlannedTask } from '../../../shared/gate';
import { FileError, InputError } from '../../platform/input-error';
import { JsonFile, readJsonFile } from '../../platform/files/json-file';
import { findDependencyFault } from './dependencies';
import { entriesOf, flag, id, line, listOf, MAX_ENTRIES, text } from './fields';
import { settleOptionNames } from './option-names';

const DEFAULT_OWNER = 'worker-agent';

/** Keep in step with schemas/template.json, which the editor validates against. */
const task = z.object(
  {
    id,
    title: text.trim().nullish(),
    description: text.trim().nullish(),
    required: flag,
    owner: line.nullish(),
    owner_hint: line.nullish(),
    depends_on: listOf(id),
    parallel_group: line.nullish(),
    modules: listOf(line),
  },
  'must be an object with "id", "title" and "description"',
);

const template = z.object({ tasks: entriesOf(task, 'task') }, 'must be an object with "tasks"');

export const TASK_OPTIONS = Object.keys(task.shape);

/** Throws a `FileError`. */
export async function loadTemplate(file: string): Promise<PlannedTask[]> {
  return tasksOf(await readJsonFile(file));
}

/** Parses text in the template format. `source` serves as the file name in a `FileError`. */
export function parsePlan(planText: string, source: string): PlannedTask[] {
  return tasksOf(new JsonFile(source, Buffer.from(planText)));
}

/** Throws an `InputError` unless the tasks can be put in an order. */
export function checkPlan(tasks: readonly PlannedTask[]): void {
  if (tasks.length === 0 || tasks.length > MAX_ENTRIES)
    throw new InputError(`A plan must have from 1 to ${MAX_ENTRIES} tasks.`);
  for (const [index, entry] of tasks.entries()) {
    const issue = id.safeParse(entry.id).error?.issues[0];
    if (issue) throw new InputError(`The id of task ${index + 1} ${issue.message}.`);
  }
  const fault = findDependencyFault(tasks, 'task');
  if (fault) throw new InputError(fault.cause);
}

function tasksOf(json: JsonFile): PlannedTask[] {
  const { tree } = json;
  settleOptionNames(json, tree, ['tasks']);
  for (const entry of (tree && findNodeAtLocation(tree, ['tasks'])?.children) ?? [])
    settleOptionNames(json, entry, TASK_OPTIONS);
  const tasks = json.read(template).tasks.map(taskOf);
  const fault = findDependencyFault(tasks, 'task');
  if (fault) throw new FileError(json.file, json.lineOf(['tasks', ...fault.path]), fault.cause);
  return tasks;
}

function taskOf(written: z.infer<typeof task>): PlannedTask {
  return {
    id: written.id,
    title: written.title || written.id,
    description: written.description ?? '',
    required: written.required ?? true,
    owner: written.owner || written.owner_hint || DEFAULT_OWNER,
    dependsOn: written.depends_on,
    ...(written.parallel_group && { parallelGroup: written.parallel_group }),
    modules: written.modules,
  };
}
