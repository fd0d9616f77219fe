const vscode = require('vscode');

exports.activate = () => vscode.commands.executeCommand('wheelhouse.chat.focus');
