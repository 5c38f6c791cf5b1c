import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { askerOf } from '../../features/decisions/questions';
import { type Decision, findDecision } from '../../ledger/records/decision';
import { oneLine } from '../../system/terminal-text';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { shorten } from '../ui/text';
import { KeptEdits } from '../webviews/kept-edits';
import type { PageView } from '../webviews/page';
import { Panels } from '../webviews/panels';
import { DecisionPanel } from './decision-panel';
import { FromCanvas, type ToCanvas } from './protocol';

const titleOf = (decision: Decision): string =>
  shorten(
    oneLine(
      [decision.isCanvas ? 'Canvas' : `${askerOf(decision)} asks`, decision.text('ticket')].filter(Boolean).join(': '),
    ),
    48,
  );

export const decisionPanels = (extensionUri: vscode.Uri, projects: Projects, kept: KeptEdits) =>
  new Panels(extensionUri, {
    type: 'ct2.decision',
    bundle: 'canvas',
    title: 'Helm Canvas',
    messages: FromCanvas,
    address: z.object({ project: z.string(), decision: z.string() }),
    resolve(address) {
      const project = projects.byKey(address.project);
      const decision = project && findDecision(project.fresh(), address.decision);
      if (!project || !decision) return undefined;
      const open = (view: PageView<ToCanvas>) => new DecisionPanel(view, projects, project, decision.id, kept);
      return { tabTitle: titleOf(decision), open };
    },
  });

export type DecisionPanels = ReturnType<typeof decisionPanels>;

export const showDecision = (panels: DecisionPanels, { key }: Project, decision: Decision): void =>
  panels.show({ project: key, decision: decision.text('follows') ?? decision.id });
