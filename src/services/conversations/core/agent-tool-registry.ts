import type { ToolSpec } from '../../codex/protocol';
import type { ConversationFeature } from './feature';

export interface AgentTool extends ToolSpec {
  /** Every new thread gets it, unasked. */
  readonly isDefault?: boolean;
  /** `input` is whatever the model wrote. The result, or the error's message, goes back to the model. */
  call(input: unknown, conversationId: string): Promise<string>;
}

/** Our own tools, which a conversation can be given when it is created. */
export class AgentToolRegistry {
  private readonly byName = new Map<string, AgentTool>();

  register(tool: AgentTool): void {
    this.byName.set(tool.name, tool);
  }

  specsOf(names: readonly string[]): ToolSpec[] {
    const defaults = [...this.byName.values()].filter(({ isDefault }) => isDefault);
    return [...new Set([...defaults, ...names.map((name) => this.named(name))])];
  }

  /** Answers the calls of one conversation. */
  featureFor(conversationId: string): ConversationFeature {
    const call = async (name: string, input: unknown): Promise<string> =>
      this.named(name).call(input, conversationId);
    return {
      onThreadEvent: (event) => event.type === 'toolCall' && event.answer(call(event.tool, event.input)),
    };
  }

  private named(name: string): AgentTool {
    const tool = this.byName.get(name);
    if (!tool) throw new Error(`This version of Wheelhouse has no tool named ${name}.`);
    return tool;
  }
}
