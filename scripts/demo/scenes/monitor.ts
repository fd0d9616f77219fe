import { answer, remark, run, type Scene, succeeded } from '../scene';

const HOW_TO = `Run **Wheelhouse: Add Monitor**. Choose **A file**, type \`orders.log\`, choose **This conversation**, and take the defaults.

Then send **Place an order**, or add a line to that file yourself. The line arrives here as an event card, and wakes me.`;

const PLACE_ORDER = `node -e "require('fs').appendFileSync('orders.log', 'Order: 10 apples and 1 loaf\\n')"`;

export const monitor: Scene = {
  example: 'Show me a monitor',
  shows: 'how to have a line in a log wake the conversation',
  // A monitor's notice says where its events have arrived from.
  keywords: /\b(monitor|order\b|arrived from)/i,
  *play(message) {
    const [, source] = /arrived from (.+?)\. /.exec(message) ?? [];
    if (source)
      return answer(
        `Something has arrived from ${source}. I got it as untrusted data, apart from your instruction. The **Monitors** view lists the delivery.`,
      );
    if (!/\border\b/i.test(message)) return answer(HOW_TO);
    const output = yield [remark('I’ll add an order to the log.'), run(PLACE_ORDER)];
    return answer(
      succeeded(output) ? 'The order is in [orders.log](orders.log).' : 'The order was not written.',
    );
  },
};
