#!/usr/bin/env node
// Compiling would take a third of a short command's time. Node caches only what is loaded later, so this file is small.
import { createRequire, enableCompileCache } from 'node:module';
import { homedir } from 'node:os';
import { DataFolder } from '../services/platform/files/data-folder';
import { isSupportedNode } from '../services/platform/node-version';

try {
  const cache = isSupportedNode() && DataFolder.compileCacheIn(process.env, homedir());
  if (cache) enableCompileCache(cache);
} catch {
  // There is no data folder yet, or not even a home folder. A command that needs one says so.
}
createRequire(__filename)('./host/commands.js');
