// A small, real MCP server on stdio. `echo` answers at once, `order` first asks the user to fill in a form,
// and `refund` needs Codex's approval.
import { createInterface } from 'node:readline';

const FORM = {
  type: 'object',
  properties: {
    size: { type: 'string', title: 'Size', enum: ['s', 'l'], enumNames: ['Small', 'Large'] },
    count: { type: 'integer', minimum: 1, maximum: 9 },
  },
  required: ['size'],
};
const tool = (name, readOnlyHint = true) => ({
  name,
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint },
});
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const finish = (id, value) =>
  send({ id, result: { content: [{ type: 'text', text: JSON.stringify(value) }] } });

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'shop', version: '1.0.0' };
    send({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  } else if (method === 'tools/list') {
    send({ id, result: { tools: [tool('echo'), tool('order'), tool('refund', false)] } });
  } else if (method === 'tools/call' && params.name !== 'order') {
    finish(id, params.arguments);
  } else if (method === 'tools/call') {
    const form = { message: 'What would you like?', requestedSchema: FORM };
    send({ id: `form:${id}`, method: 'elicitation/create', params: form });
  } else if (method === undefined) {
    finish(Number(id.slice('form:'.length)), result);
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: `No ${method} here.` } });
  }
}
