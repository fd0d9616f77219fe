import type { SourceConfig } from '../../../../shared/monitors';
import { AgmsgSource } from './agmsg/agmsg-source';
import { CommandFeed } from './command-feed';
import { editorFeed } from './editor-feed';
import { FileSource } from './file/file-source';
import type { MonitorSource, SourceContext } from './monitor-source';
import { SourceDecoder } from './source-decoder';
import { spooledSource } from './spooled-source';
import { WebhookFeed } from './webhook/webhook-feed';

/** Opens and starts nothing. A configuration that can never work throws `InputError`. */
export function createSource(config: SourceConfig, context: SourceContext): MonitorSource {
  switch (config.kind) {
    case 'agmsg':
      return new AgmsgSource(config, context);
    case 'file':
      return new FileSource(config, context);
    case 'command':
      return spooledSource(new CommandFeed(config, context), context);
    case 'webhook':
      return spooledSource(
        new WebhookFeed(config.port, context.data, new SourceDecoder(config.encoding)),
        context,
      );
    case 'editor':
      return spooledSource(editorFeed(config), context);
  }
}
