import type { IncomingMessage } from 'node:http';
import { errorResponse, tooLarge, type WebhookResponse } from './request-validation';

/** A signature can only be checked once the body is in, so anyone who reaches the port can make us hold this much. */
const MAX_HELD_BYTES = 100 * 1024 * 1024;
const BUSY = errorResponse(503, 'Too many large bodies are arriving at once.', { 'retry-after': '30' });

/** Reads the bodies of one server's requests, within a limit for each and one for all of them together. */
export class BodyReader {
  private heldBytes = 0;

  /** After a refusal the rest is drained, so that the sender gets the response. */
  async read(request: IncomingMessage, maxBytes: number): Promise<Buffer | WebhookResponse> {
    const { promise, resolve, reject } = Promise.withResolvers<Buffer | WebhookResponse>();
    const chunks: Buffer[] = [];
    let length = 0;
    const onData = (chunk: Buffer): void => {
      length += chunk.length;
      this.heldBytes += chunk.length;
      if (length > maxBytes) resolve(tooLarge(maxBytes));
      else if (this.heldBytes > MAX_HELD_BYTES) resolve(BUSY);
      else chunks.push(chunk);
    };
    request.on('data', onData).on('error', reject);
    request.on('end', () => resolve(Buffer.concat(chunks)));
    try {
      return await promise;
    } finally {
      request.off('data', onData).resume();
      chunks.length = 0;
      this.heldBytes -= length;
    }
  }
}
