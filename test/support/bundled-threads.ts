// Starts each TypeScript thread from a bundle, as the product does.
import threads, { type WorkerOptions } from 'node:worker_threads';
import { bundled } from './bundle';

threads.Worker = class extends threads.Worker {
  constructor(file: string | URL, options?: WorkerOptions) {
    if (String(file).endsWith('.ts')) super(bundled(String(file)), { ...options, execArgv: [] });
    else super(file, options);
  }
};
