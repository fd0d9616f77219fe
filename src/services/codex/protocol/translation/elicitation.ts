import type { FormField } from '../../../../shared/prompts';
import type { v2 } from '../generated';

type Options = FormField['options'];

export function toFormFields({ properties, required }: v2.McpElicitationSchema): FormField[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    if (!schema) return [];
    return {
      name,
      label: schema.title ?? name,
      description: schema.description,
      required: required?.includes(name) ?? false,
      initial: schema.default,
      options: [],
      ...toControl(schema),
    };
  });
}

function toControl(schema: v2.McpElicitationPrimitiveSchema): Pick<FormField, 'type'> & Partial<FormField> {
  if ('oneOf' in schema) return { type: 'choice', options: titled(schema.oneOf) };
  if ('enum' in schema)
    return { type: 'choice', options: named(schema.enum, 'enumNames' in schema ? schema.enumNames : []) };
  switch (schema.type) {
    case 'array': {
      const options = 'anyOf' in schema.items ? titled(schema.items.anyOf) : named(schema.items.enum);
      // The bindings say bigint for what JSON delivers as a number.
      const { minItems, maxItems } = schema as { minItems?: number; maxItems?: number };
      return { type: 'choices', options, min: minItems, max: maxItems };
    }
    case 'string':
      return { type: 'text', min: schema.minLength, max: schema.maxLength };
    case 'boolean':
      return { type: 'boolean' };
    default:
      return { type: schema.type, min: schema.minimum, max: schema.maximum };
  }
}

function titled(options: readonly v2.McpElicitationConstOption[]): Options {
  return options.map((option) => ({ value: option.const, label: option.title }));
}

function named(values: readonly string[], names: readonly string[] = []): Options {
  return values.map((value, index) => ({ value, label: names[index] ?? value }));
}
