export interface Transport {
  /** The server has other clients, and outlives this transport. */
  readonly shared?: boolean;
  /** Ends, or throws, when the server is gone. */
  readonly messages: AsyncIterable<string>;
  send(json: string): void;
  /** Resolves once the server, or our socket to it, is gone. */
  close(): Promise<void>;
}
