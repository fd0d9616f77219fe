import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { QuestionsPrompt } from '../../shared/prompts';
import { LabeledField, RadioGroup, TextField } from '../controls/fields';
import { validateAnswers, entryNames, textEntry, secretNames } from './form-values';
import { DECLINE_ACTION, PromptFrame, type PromptProps, submitAction } from './prompt-frame';
import { useFormEntries } from './use-form-entries';

export function QuestionsForm({ prompt, waiting }: PromptProps<QuestionsPrompt>): VNode {
  const { questions } = prompt;
  const typedNames = questions.map((question) => entryNames(question).typed);
  const [entries, change] = useFormEntries(prompt.id, typedNames, secretNames(questions));
  const [showErrors, setShowErrors] = useState(false);
  const form = validateAnswers(questions, entries);
  const submit = submitAction('Submit', form, () => setShowErrors(true));
  const actions = [submit, { ...DECLINE_ACTION, label: 'Skip' }];

  return (
    <PromptFrame prompt={prompt} waiting={waiting} icon="question" actions={actions}>
      {questions.map((question) => {
        const { id, header, text, options, allowsOther, secret } = question;
        const { chosen, typed } = entryNames(question);
        const error = showErrors ? form.errors.get(id) : undefined;
        return (
          <LabeledField key={id} label={header} description={text} error={error}>
            {options.length > 0 && (
              <RadioGroup
                label={text}
                choices={options.map((option) => ({ id: option.label, ...option }))}
                value={textEntry(entries, chosen)}
                onChange={(value) => change({ [chosen]: value, [typed]: '' })}
              />
            )}
            {(allowsOther || options.length === 0) && (
              <TextField
                label={options.length > 0 ? `Another answer: ${text}` : text}
                placeholder={options.length > 0 ? 'Another answer' : 'Your answer'}
                secret={secret}
                value={textEntry(entries, typed)}
                onChange={(value) => change({ [chosen]: '', [typed]: value })}
              />
            )}
          </LabeledField>
        );
      })}
    </PromptFrame>
  );
}
