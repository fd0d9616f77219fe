import { answer, remark, run, type Scene, succeeded } from '../scene';

export const receipt: Scene = {
  example: 'Print a receipt',
  shows: 'an approval, then a command with live output',
  keywords: /\b(receipt|print|approv|command)/i,
  *play() {
    const output = yield [
      remark('The copy is saved next to the project, which is outside my sandbox, so I need your approval.'),
      run('node scripts/receipt.js ../receipt.txt', {
        sandbox_permissions: 'require_escalated',
        justification: 'May I save the receipt in the folder above the project?',
      }),
    ];
    return succeeded(output)
      ? answer('I ran [receipt.js](scripts/receipt.js), which saved a copy in the folder above the project.')
      : answer('The command was declined or failed, so no receipt was saved.');
  },
};
