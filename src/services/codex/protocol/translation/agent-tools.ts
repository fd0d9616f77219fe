import { messageOf } from '../../../../shared/errors';
import type { v2 } from '../generated';
import type { JsonValue } from '../generated/serde_json/JsonValue';

export type { JsonValue };

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON schema. Codex does not validate the model's input against it. */
  readonly inputSchema: object;
}

export function toWireTool({ name, description, inputSchema }: ToolSpec): v2.DynamicToolSpec {
  return { type: 'function', name, description, inputSchema: inputSchema as JsonValue };
}

/** A failure goes to the model, which can then correct its call. */
export async function toToolResponse(result: Promise<string>): Promise<v2.DynamicToolCallResponse> {
  const [success, text] = await result.then(
    (output) => [true, output] as const,
    (error: unknown) => [false, messageOf(error)] as const,
  );
  return { success, contentItems: [{ type: 'inputText', text }] };
}
