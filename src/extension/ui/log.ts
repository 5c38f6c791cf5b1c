import * as vscode from 'vscode';

export const log = vscode.window.createOutputChannel('CT2', { log: true });
